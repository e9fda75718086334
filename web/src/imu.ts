// Queues accelerometer and gyroscope samples from `devicemotion` events.

/** `MotionSample::decode_web_values` in app/platform reads this many values for each sample. */
const VALUES_PER_SAMPLE = 7;
/** Queue capacity: four seconds of samples at 60 Hz. Older samples are dropped. */
const MAX_QUEUED_VALUES = VALUES_PER_SAMPLE * 240;
/** Slightly less than the period of Safari's 60 Hz sampling timer. */
const SAFARI_MIN_INTERVAL_SECONDS = 0.015;

/** Safari requires a permission request, inside a user gesture. */
type PermissionRequester = { requestPermission?: () => Promise<string> };

export class Imu {
  /** Each consumer has its own queue, because the two read at different times. */
  private readonly queues = { player: [] as number[], tracker: [] as number[] };
  private hasRequestedPermission = false;
  private gyroscopeSampleCount = 0;
  private readonly isSafari = /iP(hone|ad)|Macintosh/.test(navigator.userAgent);

  requestPermission(): void {
    if (this.hasRequestedPermission) return;
    this.hasRequestedPermission = true;
    const request = (
      window.DeviceMotionEvent as PermissionRequester | undefined
    )?.requestPermission?.();
    // The request is rejected only if the touch was not a user gesture.
    request?.catch(() => (this.hasRequestedPermission = false));
  }

  start(): void {
    window.addEventListener("devicemotion", this.handleMotion);
  }

  /** Removes and returns the player's samples. */
  readSamples(): Float64Array {
    return Float64Array.from(this.queues.player.splice(0));
  }

  /** Passes the tracker's samples to `send`, and removes them unless it throws. */
  sendTrackerSamples(send: (samples: Float64Array) => void): void {
    send(Float64Array.from(this.queues.tracker));
    this.queues.tracker.length = 0;
  }

  stop(): void {
    window.removeEventListener("devicemotion", this.handleMotion);
    for (const queue of Object.values(this.queues)) queue.length = 0;
  }

  getDiagnostics(): Record<string, number> {
    return { "gyroscope samples": this.gyroscopeSampleCount };
  }

  private readonly handleMotion = ({
    accelerationIncludingGravity: acceleration,
    rotationRate: rate,
    timeStamp,
  }: DeviceMotionEvent): void => {
    if (acceleration?.x == null || acceleration.y == null || acceleration.z == null) return;
    // Safari reports acceleration with the opposite sign, and the rotation rate with the same.
    const sign = this.isSafari ? -1 : 1;
    const sample = [
      timeStamp / 1000,
      ...[acceleration.x, acceleration.y, acceleration.z].map((value) => sign * value),
      // Chromium, WebKit and Gecko all report x, y and z in this order, in degrees per second.
      ...[rate?.alpha, rate?.beta, rate?.gamma].map((value) => ((value ?? NaN) * Math.PI) / 180),
    ];
    if (rate?.alpha != null) this.gyroscopeSampleCount++;
    for (const queue of Object.values(this.queues)) {
      queue.push(...sample);
      queue.splice(0, queue.length - MAX_QUEUED_VALUES);
      if (this.isSafari) backdateDelayedSamples(queue);
    }
  };
}

/**
 * Safari samples on a timer outside the page, but timestamps each event at its dispatch. Samples
 * that a busy page receives in a burst were therefore measured earlier.
 */
function backdateDelayedSamples(queue: number[]): void {
  let latestSeconds = Infinity;
  for (let index = queue.length - VALUES_PER_SAMPLE; index >= 0; index -= VALUES_PER_SAMPLE) {
    const seconds = Math.min(queue[index] as number, latestSeconds);
    [queue[index], latestSeconds] = [seconds, seconds - SAFARI_MIN_INTERVAL_SECONDS];
  }
}
