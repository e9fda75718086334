// The font for Cyrillic, Greek and the rest of Latin. Only a visit that shows them downloads it.

import { type Priority, fetchFile, readBytes } from "./downloads.js";
import { readManifest } from "./page.js";
import { TaskCache, retryUntilSuccess } from "./retry.js";

const { fontPath } = readManifest(document);
const tasks = new TaskCache();
let fontBytes: Uint8Array | undefined;
let isRequested = false;

/** Downloads the font into the site's cache, and uses it for the page's own text. */
export function loadExtendedFont(priority?: Priority): Promise<void> {
  return tasks.runOnce(fontPath, async () => {
    fontBytes = await readBytes(await fetchFile(fontPath, priority));
    // The last face of a family is preferred, so no word is drawn in two typefaces.
    document.fonts.add(new FontFace("Fredoka", fontBytes.slice()));
  });
}

/** Starts the download, and returns the font once it has arrived. */
export function requestExtendedFont(): Uint8Array | undefined {
  if (!isRequested) void retryUntilSuccess(loadExtendedFont);
  isRequested = true;
  return fontBytes;
}
