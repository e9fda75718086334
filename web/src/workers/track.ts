// The tracker's worker. It shares no memory with the page, so any static host can serve it.

import type { FrameRequest, Reply, Request } from "../messages.js";
import init, { MarkerList, TrackerWorker } from "./tracker.js";

/** `THUMBNAIL_SIDE` in app/tracker-worker/src/orientation.rs. */
const THUMBNAIL_SIDE = 64;

interface Tracker {
  worker: TrackerWorker;
  memory: WebAssembly.Memory;
}

/** Reads bitmaps as RGBA through one canvas, which is resized only when the size changes. */
class BitmapReader {
  private context: OffscreenCanvasRenderingContext2D | null = null;

  readPixels(bitmap: ImageBitmap, width: number, height: number): Uint8Array {
    if (this.context?.canvas.width !== width || this.context.canvas.height !== height) {
      // A canvas on the GPU would add a draw to every readback.
      this.context = new OffscreenCanvas(width, height).getContext("2d", {
        willReadFrequently: true,
      });
      if (!this.context) throw new Error("OffscreenCanvas has no 2D context in this worker");
      this.context.globalCompositeOperation = "copy";
    }
    this.context.drawImage(bitmap, 0, 0, width, height);
    return new Uint8Array(this.context.getImageData(0, 0, width, height).data.buffer);
  }
}

const [frameReader, thumbnailReader] = [new BitmapReader(), new BitmapReader()];
let tracker: Tracker | undefined;

/**
 * Loads the frame's YUV planes, or returns false if it has none. The luma is the tracker's
 * input, and the player's shader converts the colour.
 */
async function loadPlanes({ worker, memory }: Tracker, frame: VideoFrame): Promise<boolean> {
  const { format, visibleRect, colorSpace } = frame;
  if ((format !== "I420" && format !== "NV12") || !visibleRect) return false;
  // Reserving may grow the memory, which replaces its buffer.
  const address = worker.reserve_input(frame.allocationSize());
  const planes = new Uint8Array(memory.buffer, address, frame.allocationSize());
  const [luma, blue, red] = await frame.copyTo(planes);
  if (!luma || !blue) return false;
  const chroma = red
    ? [blue.offset, blue.stride, 1, red.offset, red.stride, 1]
    : [blue.offset, blue.stride, 2, blue.offset + 1, blue.stride, 2];
  const { width, height } = visibleRect;
  worker.load_yuv(
    Uint32Array.of(width, height, luma.offset, luma.stride, 1, ...chroma),
    // Chrome on Android reports no range, and phone cameras deliver full range.
    colorSpace.fullRange === false,
    colorSpace.matrix === "bt709",
  );
  return true;
}

/**
 * Concatenates the parts of `memory` in `ranges`, which alternates addresses and lengths. Reusing
 * `recycledBuffer` avoids the page faults of a new buffer, which cost as much as the copy.
 */
function copyMessage(
  memory: WebAssembly.Memory,
  ranges: Uint32Array,
  recycledBuffer: ArrayBuffer | undefined,
): Uint8Array<ArrayBuffer> {
  const parts = [0, 2, 4].map(
    (index) => new Uint8Array(memory.buffer, ranges[index], ranges[index + 1]),
  );
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const buffer =
    recycledBuffer && recycledBuffer.byteLength >= length
      ? recycledBuffer
      : new ArrayBuffer(length);
  const message = new Uint8Array(buffer, 0, length);
  let offset = 0;
  for (const part of parts) {
    message.set(part, offset);
    offset += part.length;
  }
  return message;
}

async function trackImage(request: FrameRequest): Promise<Reply> {
  if (!tracker) throw new Error("tracker worker received a frame before its markers");
  const start = performance.now();
  const [{ worker, memory }, { frame, bitmap }] = [tracker, request];
  worker.add_motion_samples(request.motionSamples);
  // No failure to read planes is fatal, because the page can send bitmaps instead.
  if (frame && !(await loadPlanes(tracker, frame).catch(() => false)))
    return { isUnsupportedFormat: true };
  const measuredRotationDegrees =
    frame &&
    bitmap &&
    worker.measure_rotation(thumbnailReader.readPixels(bitmap, THUMBNAIL_SIDE, THUMBNAIL_SIDE));
  const rotationDegrees = measuredRotationDegrees ?? request.rotationDegrees;
  const isFromBitmap = rotationDegrees === undefined;
  if (isFromBitmap) {
    if (!bitmap) throw new Error("tracker worker received neither a bitmap nor a rotation");
    const { width, height } = bitmap;
    worker.load_rgba(frameReader.readPixels(bitmap, width, height), width, height);
  }
  worker.set_tile_tracking(request.isTrackingTiles === true);
  const ranges = worker.track_frame(
    (rotationDegrees ?? 0) + request.screenRotationDegrees,
    worker.align_timestamp(request.captureSeconds, request.arrivalSeconds),
  );
  return {
    message: copyMessage(memory, ranges, request.recycledBuffer),
    headerLength: ranges[1] ?? 0,
    milliseconds: performance.now() - start,
    isMatDetected: worker.is_mat_detected(),
    isFromBitmap,
    measuredRotationDegrees,
  };
}

async function handleRequest(request: Request): Promise<Reply> {
  try {
    if (!("markers" in request)) return await trackImage(request);
    const { memory } = await init({ module_or_path: request.module });
    const markers = new MarkerList();
    for (const { width, height, rgb, matIndex } of request.markers) {
      markers.add_marker(width, height, rgb);
      if (matIndex !== undefined) markers.set_tile_mat(matIndex);
    }
    tracker?.worker.free();
    tracker = { worker: new TrackerWorker(markers), memory };
    return { ready: true };
  } catch (error) {
    return { error: String(error) };
  } finally {
    // A camera has only a few buffers, and stalls until they are closed.
    if ("frame" in request) request.frame?.close();
    if ("bitmap" in request) request.bitmap?.close();
  }
}

self.onmessage = async ({ data }: MessageEvent<Request>): Promise<void> => {
  const reply = await handleRequest(data);
  self.postMessage(reply, { transfer: "message" in reply ? [reply.message.buffer] : [] });
};

// A frame that cannot be deserialised still needs its reply.
self.onmessageerror = (): void => self.postMessage({ isUnsupportedFormat: true } satisfies Reply);
