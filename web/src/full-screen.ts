// Full screen and the landscape lock, for a browser tab on a phone.

/** Lets the player handle a tap before the page is resized, or the tap would land elsewhere. */
const ENTRY_DELAY_MS = 300;
/** An exit this close to a change of visibility is the system's, as on an app switch. */
const SYSTEM_EXIT_WINDOW_MS = 1000;

type LockableOrientation = ScreenOrientation & { lock?: (type: string) => Promise<void> };

/**
 * Enters full screen only during a story, so after the permission prompts and away from the shelf
 * and its file picker. Once the user has left full screen, it stays off until the page reloads.
 */
export class FullScreenController {
  private readonly orientation = screen.orientation as LockableOrientation | undefined;
  // An iPad has full screen but no lock, and leaves full screen on any downward swipe.
  private readonly isSupported =
    document.fullscreenEnabled &&
    !!this.orientation?.lock &&
    matchMedia("(pointer: coarse)").matches;
  private hasUserExited = false;
  private exitTime = -Infinity;
  private visibilityChangeTime = -Infinity;
  private lastError: string | undefined;

  constructor(private readonly isPlaying: () => boolean) {
    document.addEventListener("fullscreenchange", () => {
      // A dialog's file picker also ends full screen.
      if (document.fullscreenElement || document.hidden || isDialogOpen()) return;
      this.exitTime = performance.now();
      this.hasUserExited = this.exitTime - this.visibilityChangeTime > SYSTEM_EXIT_WINDOW_MS;
    });
    document.addEventListener("visibilitychange", () => {
      this.visibilityChangeTime = performance.now();
      if (this.visibilityChangeTime - this.exitTime <= SYSTEM_EXIT_WINDOW_MS)
        this.hasUserExited = false;
    });
  }

  /** Call after a tap, and when a story starts. A browser accepts a request for 5 s after a tap. */
  scheduleEntry(): void {
    if (!this.isSupported) return;
    setTimeout(
      () => this.enter().catch((error: DOMException) => (this.lastError = error.name)),
      ENTRY_DELAY_MS,
    );
  }

  getDiagnostics(): Record<string, string | number | boolean> {
    return {
      "full screen supported": this.isSupported,
      "full screen": isFullScreen(),
      "full screen left by the user": this.hasUserExited,
      "full screen error": this.lastError ?? "none",
    };
  }

  private async enter(): Promise<void> {
    if (!this.isPlaying() || this.hasUserExited || isFullScreen() || isDialogOpen()) return;
    if (!navigator.userActivation?.isActive) return;
    await document.documentElement.requestFullscreen({ navigationUI: "hide" });
    await this.orientation?.lock?.("landscape");
  }
}

/** Also true in the installed app, whose manifest sets full screen and landscape. */
function isFullScreen(): boolean {
  return !!document.fullscreenElement || matchMedia("(display-mode: fullscreen)").matches;
}

function isDialogOpen(): boolean {
  return !!document.querySelector("dialog[open]");
}
