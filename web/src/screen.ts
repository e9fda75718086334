// Page visibility, rotation, safe-area insets and the wake lock.

import { FullScreenController } from "./full-screen.js";
import { Resolution } from "./resolution.js";
import { getScreenRotation } from "./screen-rotation.js";
import { WakeLockController } from "./wake-lock.js";

/** No event reports new insets, and reading styles is too slow to do in every frame. */
const INSETS_MAX_AGE_MS = 200;

export class Screen {
  readonly resolution = new Resolution(document.querySelector("main") as HTMLElement);
  isReleased = false;
  private insets = new Float32Array(4);
  private insetsTime = -Infinity;
  private readonly wakeLock = new WakeLockController();
  private readonly fullScreen = new FullScreenController(() => this.isPlaying);

  /** `safeAreaProbe` is padded by the safe area's insets. */
  constructor(private readonly safeAreaProbe: HTMLElement) {
    document.addEventListener("visibilitychange", () => this.fullScreen.scheduleEntry());
  }

  /** True while a story is running, which is when the player requests the wake lock. */
  get isPlaying(): boolean {
    return this.wakeLock.isRequested;
  }

  /** The mat dialog counts as the background, so that no story starts behind it. */
  isForeground(): boolean {
    return !document.hidden && !this.isReleased && !document.querySelector("#mats[open]");
  }

  listLanguages(): string[] {
    return [...navigator.languages];
  }

  getRotation(): number {
    return getScreenRotation();
  }

  getInsets(): Float32Array {
    if (performance.now() - this.insetsTime < INSETS_MAX_AGE_MS) return this.insets;
    const { paddingLeft, paddingTop, paddingRight, paddingBottom } = getComputedStyle(
      this.safeAreaProbe,
    );
    const edges = [paddingLeft, paddingTop, paddingRight, paddingBottom];
    this.insets = Float32Array.from(edges, (edge) => parseFloat(edge) * devicePixelRatio);
    this.insetsTime = performance.now();
    return this.insets;
  }

  /**
   * Call inside a user gesture. Safari grants a wake lock only to a page that has requested one in
   * a gesture, and full screen needs a recent one.
   */
  unlock(): void {
    navigator.wakeLock?.request("screen").then(
      (lock) => lock.release(),
      () => undefined,
    );
    this.fullScreen.scheduleEntry();
  }

  setWakeLock(isEnabled: boolean): void {
    this.wakeLock.setRequested(isEnabled);
    this.fullScreen.scheduleEntry();
  }

  getDiagnostics(): Record<string, string | number | boolean> {
    return {
      orientation: screen.orientation?.type ?? "unknown",
      "insets (px)": this.getInsets().join(" "),
      "wake lock supported": !!navigator.wakeLock,
      "wake lock error": this.wakeLock.lastError ?? "none",
      ...this.resolution.getDiagnostics(),
      ...this.fullScreen.getDiagnostics(),
    };
  }
}
