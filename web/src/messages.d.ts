// The messages between the page and the tracker worker.

export interface Marker {
  width: number;
  height: number;
  rgb: Uint8Array;
  /** For a tile, the index of its mat. */
  matIndex?: number | undefined;
}

/** One camera frame, in one form or both. */
export interface CapturedImage {
  /** The camera's planes, possibly in the sensor's orientation. */
  frame?: VideoFrame;
  /** The clockwise rotation that makes `frame` upright, if it is known. */
  rotationDegrees?: number | undefined;
  /**
   * The upright image. The rotation of `frame` is measured against it, and it is tracked instead
   * if there is no `frame` or no known rotation.
   */
  bitmap?: ImageBitmap;
}

export interface FrameTimes {
  /** The frame's time on the camera's own clock, whose origin is unknown. */
  captureSeconds: number;
  /** When the browser received the frame, on the same clock as `devicemotion` events. */
  arrivalSeconds: number;
}

export interface FrameRequest extends CapturedImage, FrameTimes {
  /** The rotation of the screen on which the image is upright. */
  screenRotationDegrees: number;
  /** The IMU samples since the previous request, from imu.ts. */
  motionSamples: Float64Array;
  isTrackingTiles?: boolean;
  /** The buffer of an earlier reply, for the worker to reuse. */
  recycledBuffer?: ArrayBuffer | undefined;
}

export type Request = { module: WebAssembly.Module; markers: Marker[] } | FrameRequest;

export interface FrameReply {
  /** The header of app/platform/src/worker_message.rs, the luma plane, and the chroma plane. */
  message: Uint8Array<ArrayBuffer>;
  headerLength: number;
  /** The worker's time on the request: reading the pixels, tracking, and copying the message. */
  milliseconds: number;
  isMatDetected: boolean;
  /** True if the request's `bitmap` was tracked. */
  isFromBitmap: boolean;
  /** The rotation of the request's `frame`, if measuring it was conclusive. */
  measuredRotationDegrees: number | undefined;
}

/** Each request gets one reply. */
export type Reply =
  { ready: true } | FrameReply | { isUnsupportedFormat: true } | { error: string };
