// Sends camera frames and IMU samples to the tracker worker. At most one frame is in flight and one
// is pending.

import { FrameClock } from "./frame-clock.js";
import { FrameSource } from "./frame-source.js";
import type { Imu } from "./imu.js";
import type { FrameReply, Marker, Reply, Request } from "./messages.js";
import { getScreenRotation } from "./screen-rotation.js";
import { TrackingStatistics } from "./tracking-statistics.js";

export class WorkerTracker {
  private readonly worker = new Worker(new URL("workers/track.js", import.meta.url), {
    type: "module",
  });
  private readonly frameSource: FrameSource;
  private readonly frameClock = new FrameClock();
  private readonly statistics = new TrackingStatistics();
  private markers: Marker[] = [];
  /** Markers that have not yet been sent to the worker. */
  private pendingMarkers: Marker[] | undefined;
  private isBusy = false;
  private hasNewFrame = false;
  private isTrackingTiles = false;
  /** The newest reply that the player has not taken. */
  private reply: FrameReply | undefined;
  /** The planes of the message whose header was taken last. */
  private planes = new Uint8Array();
  /** The buffers of messages that were read or superseded. Each frame request returns one. */
  private readonly recycledBuffers: ArrayBuffer[] = [];
  private error: string | undefined;

  constructor(
    video: HTMLVideoElement,
    private readonly imu: Imu,
    private readonly module: Promise<WebAssembly.Module>,
    onFatalError: (cause: string) => void,
  ) {
    this.frameSource = new FrameSource(video);
    const reportError = (cause: string): void => onFatalError((this.error = cause));
    this.worker.onerror = (): void => reportError("The tracker worker raised an uncaught error.");
    this.worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      if ("error" in data) reportError(data.error);
      if ("message" in data) {
        this.frameSource.handleReply(data);
        this.statistics.addReply(data);
        if (!this.pendingMarkers) this.replaceReply(data);
      }
      if ("isUnsupportedFormat" in data) this.frameSource.disablePlanes();
      this.isBusy = false;
      void this.sendNextRequest();
    };
    const onFrame: VideoFrameRequestCallback = (_, metadata) => {
      this.hasNewFrame = this.frameClock.addFrame(metadata);
      void this.sendNextRequest();
      video.requestVideoFrameCallback(onFrame);
    };
    video.requestVideoFrameCallback(onFrame);
  }

  addMarker(width: number, height: number, rgb: Uint8Array, matIndex?: number): void {
    // `rgb` is a view of the player's wasm memory, so it is copied.
    this.markers.push({ width, height, rgb: rgb.slice(), matIndex });
  }

  commitMarkers(): void {
    [this.pendingMarkers, this.reply] = [this.markers.splice(0), undefined];
    void this.sendNextRequest();
  }

  setTileTracking(isEnabled: boolean): void {
    this.isTrackingTiles = isEnabled;
  }

  /** Returns the newest message's header, if any. The caller must then call `copyPlanes` at once. */
  takeHeader(): Uint8Array | undefined {
    if (!this.reply) return undefined;
    const { message, headerLength } = this.reply;
    this.planes = message.subarray(headerLength);
    this.replaceReply(undefined);
    return message.subarray(0, headerLength);
  }

  /** Fills `luma` and `chroma`, which are views of the player's wasm memory. */
  copyPlanes(luma: Uint8Array, chroma: Uint8Array): void {
    const [{ planes }, expectedLength] = [this, luma.length + chroma.length];
    if (planes.length !== expectedLength)
      throw new Error(
        `tracker message has ${planes.length} bytes of pixels; expected ${expectedLength}`,
      );
    luma.set(planes.subarray(0, luma.length));
    chroma.set(planes.subarray(luma.length));
  }

  getDiagnostics(): Record<string, string | number | boolean> {
    return {
      ...this.frameSource.getDiagnostics(),
      ...this.statistics.getDiagnostics(),
      ...this.imu.getDiagnostics(),
      error: this.error ?? "none",
    };
  }

  private replaceReply(reply: FrameReply | undefined): void {
    if (this.reply) this.recycledBuffers.push(this.reply.message.buffer);
    this.reply = reply;
  }

  private async sendNextRequest(): Promise<void> {
    if (this.isBusy) return;
    if (this.pendingMarkers) return this.sendMarkers(this.pendingMarkers);
    if (!this.hasNewFrame) return;
    [this.isBusy, this.hasNewFrame] = [true, false];
    const settings = {
      isTrackingTiles: this.isTrackingTiles,
      screenRotationDegrees: getScreenRotation(),
    };
    const getFrameTimes = this.frameClock.startCapture();
    const image = await this.frameSource.captureImage();
    if (image) {
      const recycledBuffer = this.recycledBuffers.pop();
      const transfer = [image.frame, image.bitmap, recycledBuffer].filter((item) => !!item);
      const request = { ...image, ...getFrameTimes(image.frame), ...settings, recycledBuffer };
      try {
        return this.imu.sendTrackerSamples((motionSamples) =>
          this.postRequest({ ...request, motionSamples }, transfer),
        );
      } catch {
        // The browser cannot transfer this frame.
        image.frame?.close();
        image.bitmap?.close();
        this.frameSource.disablePlanes();
      }
    }
    this.isBusy = false;
    if (this.pendingMarkers) this.sendMarkers(this.pendingMarkers);
  }

  private async sendMarkers(markers: Marker[]): Promise<void> {
    [this.isBusy, this.pendingMarkers] = [true, undefined];
    this.postRequest(
      { module: await this.module, markers },
      markers.map(({ rgb }) => rgb.buffer),
    );
  }

  private postRequest(request: Request, transfer: Transferable[]): void {
    this.worker.postMessage(request, transfer);
  }
}
