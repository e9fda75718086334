// Checks for WebGL 2, and recovers from the loss of its context.

import { ROOT_URL } from "./page.js";

const MIN_RELOAD_INTERVAL_MS = 60_000;
const RELOAD_TIME_KEY = `picnic-reload-time${ROOT_URL.pathname}`;

/** Returns false if the browser cannot create a context now, which may be temporary. */
export function canCreateContext(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2");
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return !!gl;
}

/**
 * Reloads the page once it is visible, since a phone discards the context of a hidden page, and may
 * report that only on its return. Progress is already saved. Resolves to false instead if the page
 * was reloaded within the last minute.
 */
export async function reloadForGraphics(): Promise<boolean> {
  while (document.hidden)
    await new Promise((resolve) =>
      document.addEventListener("visibilitychange", resolve, { once: true }),
    );
  try {
    const elapsedMs = Date.now() - Number(sessionStorage.getItem(RELOAD_TIME_KEY));
    if (Math.abs(elapsedMs) < MIN_RELOAD_INTERVAL_MS) return false;
    sessionStorage.setItem(RELOAD_TIME_KEY, String(Date.now()));
  } catch {
    // Without storage, nothing would end a loop of reloads.
    return false;
  }
  location.reload();
  return true;
}
