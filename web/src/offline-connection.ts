// Whether downloads are restricted because the connection is metered.

import { waitUntil } from "./retry.js";

/** Only Chromium has this. In other browsers every connection counts as unmetered. */
const { connection } = navigator as {
  connection?: EventTarget & { saveData?: boolean; type?: string };
};

/** Dispatches `change` when the result of `isMetered` changes. */
export const meteringEvents = new EventTarget();
/** Dispatches `change` at those times, and when the player's screen changes. */
const conditionEvents = new EventTarget();
let isLimitLifted = false;
let wasMetered = isMetered();

/** False for the rest of the visit after `allowMeteredDownloads`. */
export function isMetered(): boolean {
  return !isLimitLifted && (!!connection?.saveData || connection?.type === "cellular");
}

export function allowMeteredDownloads(): void {
  isLimitLifted = true;
  reportMetering();
}

function reportMetering(): void {
  // The connection also reports each new estimate of its speed.
  if (wasMetered === isMetered()) return;
  wasMetered = isMetered();
  for (const target of [meteringEvents, conditionEvents]) target.dispatchEvent(new Event("change"));
}

export function isShelfVisible(): boolean {
  const { state, screen } = document.body.dataset;
  return state === "loading" || screen === "shelf";
}

/** Resolves when the connection is unmetered, or `isNeeded` is true of the player's screen. */
export async function waitIfMetered(isNeeded: () => boolean): Promise<void> {
  // The player may be in a frame that has yet to report its screen.
  await Promise.resolve();
  await waitUntil(conditionEvents, () => !isMetered() || isNeeded());
}

connection?.addEventListener("change", reportMetering);
new MutationObserver(() => conditionEvents.dispatchEvent(new Event("change"))).observe(
  document.body,
  { attributeFilter: ["data-state", "data-screen"] },
);
