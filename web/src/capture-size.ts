// Lowers the camera's resolution while bitmaps are too slow to track at its frame rate. Their cost
// is the browser's conversion to RGBA, which happens at the capture size whatever size is read.

/** Each has the aspect ratio of the initial 1280x720, so the field of view does not change. */
const REDUCED_SIZES = [
  { width: 960, height: 540 },
  { width: 640, height: 360 },
];
/** The size is lowered if most frames of a window exceed this. The rest of 1/30 s is the page's. */
const MAX_FRAME_MS = 28;
const WINDOW_FRAME_COUNT = 15;

export class CaptureSizeLimiter {
  private readonly remainingSizes = [...REDUCED_SIZES];
  private frameTimes: number[] = [];

  constructor(private readonly stream: MediaStream) {}

  addFrameTime(milliseconds: number): void {
    if (this.frameTimes.push(milliseconds) < WINDOW_FRAME_COUNT) return;
    const slowFrameCount = this.frameTimes.filter((time) => time > MAX_FRAME_MS).length;
    this.frameTimes = [];
    const size = slowFrameCount > WINDOW_FRAME_COUNT / 2 && this.remainingSizes.shift();
    const [track] = this.stream.getVideoTracks();
    // A camera that cannot change its size continues at the current one.
    if (size) track?.applyConstraints({ ...track.getConstraints(), ...size }).catch(console.warn);
  }
}
