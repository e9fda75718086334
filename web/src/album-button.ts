// The album's button, whose touch must not ask for the camera.

export const ALBUM_BUTTON_ID = "Album";

export function isOnAlbumButton({ clientX: x, clientY: y }: PointerEvent): boolean {
  const bounds = document.querySelector(`[data-id="${ALBUM_BUTTON_ID}"]`)?.getBoundingClientRect();
  return !!bounds && x >= bounds.left && x <= bounds.right && y >= bounds.top && y <= bounds.bottom;
}
