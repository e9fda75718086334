// The page's rotation relative to the IMU's axes.

/** Returns the angle in degrees, which is 90 when the top of the phone points left. */
export function getScreenRotation(): number {
  // Safari 16.4 reverses `screen.orientation.angle`. Only desktops lack `window.orientation`.
  return (window as { orientation?: number }).orientation ?? screen.orientation?.angle ?? 0;
}
