// Captures the video's current frame in the cheapest form whose orientation is certain.
//
// A frame's own planes cost no conversion, but Safari does not report their rotation. The worker
// then measures it against a bitmap of the same frame, which the browser draws upright.

import { CaptureSizeLimiter } from "./capture-size.js";
import type { CapturedImage, FrameReply } from "./messages.js";
import { IS_QUALITY_FIXED } from "./resolution.js";

/** After the screen rotates, the camera follows a little later, so every frame is measured. */
const SETTLING_MS = 1000;
/** A measured rotation is checked at this interval, in case it changes with no other sign. */
const MEASUREMENT_INTERVAL_MS = 10_000;

export class FrameSource {
  private stream: MediaProvider | null = null;
  private canReadPlanes = false;
  private sizeLimiter: CaptureSizeLimiter | undefined;
  /** The last measured rotation, while `geometry` is unchanged. */
  private rotationDegrees: number | undefined;
  private geometry = "";
  private screenAngle = screen.orientation?.angle;
  private settledTime = 0;
  private measurementTime = 0;
  private readonly diagnostics = {
    path: "none",
    "pixel format": "unknown",
    "colour space": "unknown",
  };
  private frameSize = "unknown";

  constructor(private readonly video: HTMLVideoElement) {}

  /** Returns undefined if the camera has closed. The caller must close the image. */
  async captureImage(): Promise<CapturedImage | undefined> {
    const { srcObject, videoWidth, videoHeight } = this.video;
    if (!(srcObject instanceof MediaStream)) return undefined;
    if (srcObject !== this.stream) {
      [this.stream, this.canReadPlanes, this.geometry] = [srcObject, "VideoFrame" in window, ""];
      if (!IS_QUALITY_FIXED) this.sizeLimiter = new CaptureSizeLimiter(srcObject);
    }
    this.frameSize = `${videoWidth}x${videoHeight}`;
    const image = this.capturePlanes();
    if (image.frame) {
      if (!this.isMeasurementDue(image.frame)) return image;
      this.measurementTime = performance.now();
    }
    try {
      return { ...image, bitmap: await createImageBitmap(this.video) };
    } catch {
      image.frame?.close();
      return undefined;
    }
  }

  /** Call with the reply to the last captured image, before capturing another. */
  handleReply({ measuredRotationDegrees, isFromBitmap, milliseconds }: FrameReply): void {
    if (measuredRotationDegrees !== undefined && this.measurementTime >= this.settledTime)
      this.rotationDegrees = measuredRotationDegrees;
    if (!this.canReadPlanes) this.sizeLimiter?.addFrameTime(milliseconds);
    const degrees = measuredRotationDegrees ?? this.rotationDegrees;
    if (isFromBitmap) this.diagnostics.path = "bitmap";
    else
      this.diagnostics.path = degrees === undefined ? "planes" : `planes, measured at ${degrees}°`;
  }

  /** Uses only bitmaps for the rest of the current stream. */
  disablePlanes(): void {
    this.canReadPlanes = false;
  }

  getDiagnostics(): Record<string, string> {
    return { ...this.diagnostics, "frame size": this.frameSize };
  }

  /** Returns the frame and its rotation, as far as either is available. */
  private capturePlanes(): CapturedImage {
    if (!this.canReadPlanes) return {};
    let frame: VideoFrame & { rotation?: number };
    try {
      frame = new VideoFrame(this.video);
    } catch {
      // Safari has no frame while the track is muted, but still draws black.
      return {};
    }
    const { format, colorSpace, codedWidth, codedHeight } = frame;
    this.diagnostics["pixel format"] = format ?? "opaque";
    this.diagnostics["colour space"] =
      `matrix ${colorSpace.matrix}, full range ${colorSpace.fullRange}`;
    const screenAngle = screen.orientation?.angle;
    const geometry = `${screenAngle} ${this.frameSize} ${codedWidth}x${codedHeight}`;
    if (screenAngle !== this.screenAngle) this.settledTime = performance.now() + SETTLING_MS;
    if (geometry !== this.geometry) this.rotationDegrees = undefined;
    [this.screenAngle, this.geometry] = [screenAngle, geometry];
    return { frame, rotationDegrees: frame.rotation ?? this.rotationDegrees };
  }

  private isMeasurementDue(frame: VideoFrame): boolean {
    if ("rotation" in frame) return false;
    const age = performance.now() - this.measurementTime;
    return this.rotationDegrees === undefined || age >= MEASUREMENT_INTERVAL_MS;
  }
}
