// Keeps the screen on.

export class WakeLockController {
  isRequested = false;
  lastError: string | undefined;
  private lock: Promise<WakeLockSentinel | undefined> | undefined;

  constructor() {
    // The browser releases the wake lock when the page is hidden.
    document.addEventListener("visibilitychange", () => this.setRequested(this.isRequested));
  }

  setRequested(isRequested: boolean): void {
    this.isRequested = isRequested;
    void this.lock?.then((lock) => lock?.release());
    this.lock = isRequested
      ? navigator.wakeLock?.request("screen").catch((error: DOMException) => {
          this.lastError = error.name;
          return undefined;
        })
      : undefined;
  }
}
