// The rear camera and its permission.

import { type LensChoice, openRearCamera, stopStream } from "./rear-camera.js";
import { showTapPrompt } from "./tap-prompt.js";

type PermissionStatus = "not-requested" | "pending" | "granted" | "denied" | "none";

/** How long a stream that was requested ahead of `open` is retained for it. */
const RETENTION_MS = 5000;
/**
 * On iOS, a request outside a user gesture prompts again after a minute without capture. Inside a
 * gesture the limit is ten minutes. The difference from a minute covers the delay until `open`.
 */
const GRANT_LIFETIME_MS = 50_000;

export class Camera {
  // A page that is not secure has no `mediaDevices`.
  permissionStatus: PermissionStatus = navigator.mediaDevices ? "not-requested" : "none";
  error: string | undefined;
  private stream: MediaStream | undefined;
  private isOpen = false;
  private isTouched = false;
  private isRequestInFlight = false;
  /** Set while a stream is retained for an `open` that has not been called. */
  private retentionTimer: number | undefined;
  /** False if the request in flight was followed by `close`. */
  private isStreamExpected = false;
  /** True in WebKit, unless the site's settings already allowed the camera on load. */
  private canGrantExpire = navigator.vendor.startsWith("Apple");
  /** By `Date.now`, because `performance.now` may pause while a phone is locked. */
  private captureEndTime = Infinity;
  private hideTapPrompt: (() => void) | undefined;
  // These outlive the stream, for the diagnostics.
  private lensChoice: LensChoice | undefined;
  private settings: MediaTrackSettings = {};
  private lastError: string | undefined;

  constructor(private readonly video: HTMLVideoElement) {
    // A hidden page may get no animation frame in which the player could close the camera.
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) this.stop();
      else if (this.isOpen) this.open();
    });
  }

  /** Reads the stored permission state, and subscribes to its changes. */
  async watchPermission(): Promise<void> {
    if (this.permissionStatus === "none") return;
    const status = await navigator.permissions?.query({ name: "camera" }).catch(() => undefined);
    if (!status) return;
    if (status.state === "granted" && this.permissionStatus === "not-requested")
      this.canGrantExpire = false;
    const updateStatus = (): void => {
      if (this.permissionStatus === "pending" || status.state === "prompt") return;
      this.permissionStatus = status.state === "granted" ? "granted" : "denied";
    };
    status.onchange = updateStatus;
    updateStatus();
  }

  /** Requests permission, which a browser does only through `getUserMedia`. */
  requestPermission(): void {
    if (!navigator.mediaDevices || this.permissionStatus === "pending" || this.stream) return;
    this.permissionStatus = "pending";
    if (!this.isTouched) this.sendRequest();
  }

  /** Requests permission, unless it has been granted or denied. */
  requestFirstPermission(): void {
    if (this.permissionStatus === "not-requested") this.requestPermission();
  }

  /** After a denial Safari prompts only inside a user gesture, so a request waits for touch end. */
  handleTouch(isDown: boolean): void {
    this.isTouched = isDown;
    if (!isDown && this.permissionStatus === "pending") this.sendRequest();
  }

  /**
   * Call inside a user gesture that may lead to `open`. If Safari would prompt again by then, this
   * requests the stream now, which it allows without a prompt.
   */
  renewGrant(): void {
    if (this.permissionStatus === "granted" && this.hasGrantExpired()) this.sendRequest();
  }

  /** True until the stream resolves, which may take a prompt or a tap. */
  get isStarting(): boolean {
    return !this.stream;
  }

  open(): void {
    [this.isOpen, this.isStreamExpected, this.error] = [true, true, undefined];
    clearTimeout(this.retentionTimer);
    if (this.stream) this.playStream(this.stream);
    else if (this.isRequestInFlight) return;
    else if (!this.hasGrantExpired()) this.sendRequest();
    else this.hideTapPrompt ??= showTapPrompt(() => this.sendRequest());
  }

  close(): void {
    [this.isOpen, this.isStreamExpected] = [false, false];
    this.stop();
  }

  getDiagnostics(): Record<string, string | number | boolean> {
    const { width, height, frameRate, facingMode } = this.settings;
    return {
      permission: this.permissionStatus,
      capturing: !!this.stream,
      "waiting for a tap": !!this.hideTapPrompt,
      // A label can hold its owner's name, so only the rule that chose the lens is reported.
      "lens choice": this.lensChoice ?? "none",
      "facing mode": facingMode ?? "unknown",
      "capture size": width ? `${width}x${height}` : "unknown",
      "capture frame rate": frameRate === undefined ? "unknown" : Math.round(frameRate),
      "last error": this.lastError ?? "none",
    };
  }

  private hasGrantExpired(): boolean {
    return this.canGrantExpire && Date.now() - this.captureEndTime > GRANT_LIFETIME_MS;
  }

  /** Calls `getUserMedia` synchronously, so that the call is part of the current user gesture. */
  private sendRequest(): void {
    this.dismissTapPrompt();
    this.isStreamExpected = true;
    if (this.isRequestInFlight || this.stream) return;
    this.isRequestInFlight = true;
    openRearCamera().then(
      ({ stream, lensChoice }) => {
        [this.permissionStatus, this.isRequestInFlight] = ["granted", false];
        [this.stream, this.lensChoice] = [stream, lensChoice];
        this.settings = stream.getVideoTracks()[0]?.getSettings() ?? {};
        if (document.hidden || !this.isStreamExpected) this.stop();
        else if (this.isOpen) this.playStream(stream);
        else this.retentionTimer = setTimeout(() => this.stop(), RETENTION_MS);
      },
      (error: DOMException) => {
        // Retries must not wait for a tap, because no grant is left for one to use.
        [this.isRequestInFlight, this.captureEndTime] = [false, Infinity];
        this.lastError = String(error);
        if (this.handleAccessError(error)) return;
        // Any other error implies a grant, and is reported once the camera is open.
        this.permissionStatus = "granted";
        if (this.isOpen) this.error = String(error);
      },
    );
  }

  private playStream(stream: MediaStream): void {
    const reportError = (message: string): void => {
      if (stream === this.stream) this.error = this.lastError = message;
    };
    for (const track of stream.getTracks())
      track.onended = (): void => reportError("camera video track has ended");
    // Assigning the same stream again would abort a pending `play`.
    if (this.video.srcObject !== stream) this.video.srcObject = stream;
    this.video
      .play()
      .catch((error: unknown) => reportError(`cannot play the camera stream: ${String(error)}`));
  }

  private stop(): void {
    this.dismissTapPrompt();
    clearTimeout(this.retentionTimer);
    if (!this.stream) return;
    stopStream(this.stream);
    [this.stream, this.video.srcObject, this.captureEndTime] = [undefined, null, Date.now()];
  }

  private dismissTapPrompt(): void {
    this.hideTapPrompt?.();
    this.hideTapPrompt = undefined;
  }

  /** Updates `permissionStatus` and returns true if the error is about access or availability. */
  private handleAccessError({ name }: DOMException): boolean {
    if (name === "NotAllowedError" || name === "SecurityError") this.permissionStatus = "denied";
    else if (name === "NotFoundError" || name === "OverconstrainedError")
      this.permissionStatus = "none";
    else return false;
    return true;
  }
}
