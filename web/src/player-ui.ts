// Presents the player's description of its screen with page elements.

import { Announcer } from "./announcer.js";
import { BackButton } from "./back-button.js";
import type { BuildManifest } from "./manifest.js";
import { getElement } from "./page.js";
import { ParentDialog } from "./parent-dialog.js";
import { ScreenButtons } from "./screen-buttons.js";
import type { EventSender, ScreenDescription } from "./screen-description.js";

/** Below this many lines of text on the screen's shorter side, the drawn titles are too small. */
const MIN_SCREEN_SIZE_REM = 17;
/** The same for text of the default size, which a small phone on its side must not fall below. */
const MIN_ZOOMED_SCREEN_SIZE_REM = 15;
const MAX_DEFAULT_REM_PIXELS = 17;

/** Sets `body[data-text]`, for a large system font or a zoomed page. */
function updateTextSize(): void {
  const remPixels = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const minSize =
    remPixels > MAX_DEFAULT_REM_PIXELS ? MIN_SCREEN_SIZE_REM : MIN_ZOOMED_SCREEN_SIZE_REM;
  const isLarge = Math.min(innerWidth, innerHeight) < minSize * remPixels;
  document.body.dataset.text = isLarge ? "large" : "normal";
}

/**
 * Returns the function that presents a description. `unlockDevices` is called inside the user
 * gesture of each activation that may start a story.
 */
export function createPlayerUi(
  manifest: BuildManifest,
  sendEvent: EventSender,
  unlockDevices: (isAlbumButton: boolean) => void,
): (description: ScreenDescription) => void {
  const buttons = new ScreenButtons(manifest, sendEvent, unlockDevices);
  const announcer = new Announcer();
  const dialog = new ParentDialog(sendEvent);
  const matDialog = getElement<HTMLDialogElement>("mats");
  const backButton = new BackButton(() => {
    if (!matDialog.open) sendEvent("showShelf");
    for (const item of document.querySelectorAll<HTMLDialogElement>("dialog:not(#parents)"))
      item.close();
  });
  let canReturnToShelf = false;
  const updateBackButton = (): void => backButton.setEnabled(canReturnToShelf || matDialog.open);
  new MutationObserver(updateBackButton).observe(matDialog, { attributeFilter: ["open"] });
  const stage = getElement("stage");
  Object.assign(getElement("site-title"), { textContent: manifest.title, lang: manifest.language });
  updateTextSize();
  addEventListener("resize", updateTextSize);
  addEventListener(
    "keydown",
    (event) => {
      // The player's window cancels every key on the canvas, and so would trap the focus.
      if (event.target === stage) event.stopPropagation();
      const isDrawnMenuOpen =
        document.body.dataset.screen === "menu" && !document.querySelector("dialog[open]");
      if (event.key === "Escape" && isDrawnMenuOpen) sendEvent("closeMenu");
    },
    { capture: true },
  );

  return (description) => {
    const { screen, story, isLeftHanded, isAtShelf, page, notes } = description;
    // The album is the only menu that the player draws over the shelf.
    const album = String(isAtShelf && screen === "menu" && !page);
    const state = { screen, story: story ?? "", hand: isLeftHanded ? "left" : "right", album };
    for (const [name, value] of Object.entries(state))
      if (document.body.dataset[name] !== value) document.body.dataset[name] = value;
    if (stage.tabIndex >= 0) stage.tabIndex = -1;
    dialog.presentPage(page, notes);
    buttons.presentButtons(description.buttons);
    announcer.presentScreen(description);
    canReturnToShelf = screen === "menu" || !(isAtShelf || screen === "bedtime");
    updateBackButton();
  };
}
