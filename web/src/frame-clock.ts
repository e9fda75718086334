// The times of the video's current frame.

import type { FrameTimes } from "./messages.js";

/** Two timestamps of one frame differ by less than this, after rounding. */
const TOLERANCE_SECONDS = 1e-4;

export class FrameClock {
  private presentedTimes: FrameTimes = { captureSeconds: 0, arrivalSeconds: 0 };
  /** True once a `VideoFrame`'s timestamp has matched `mediaTime`, which no standard requires. */
  private hasMatchingTimestamps = false;
  /** The capture time of a frame that was read before its callback ran. */
  private earlyCaptureSeconds = NaN;

  /** Records a presented frame, and returns false if it has already been read. */
  addFrame({ mediaTime, captureTime, presentationTime }: VideoFrameCallbackMetadata): boolean {
    const arrivalSeconds = (captureTime ?? presentationTime) / 1000;
    this.presentedTimes = { captureSeconds: mediaTime, arrivalSeconds };
    return !(Math.abs(mediaTime - this.earlyCaptureSeconds) < TOLERANCE_SECONDS);
  }

  /**
   * Returns a function that gives the times of an image whose capture starts now. The video can
   * advance before its callback runs, so the image's own timestamp is used where it has one.
   */
  startCapture(): (frame: VideoFrame | undefined) => FrameTimes {
    const { presentedTimes } = this;
    return (frame) => {
      const captureSeconds = (frame?.timestamp ?? NaN) / 1e6;
      const leadSeconds = captureSeconds - presentedTimes.captureSeconds;
      this.hasMatchingTimestamps ||=
        captureSeconds > 0 && Math.abs(leadSeconds) < TOLERANCE_SECONDS;
      if (!(this.hasMatchingTimestamps && leadSeconds > TOLERANCE_SECONDS)) return presentedTimes;
      this.earlyCaptureSeconds = captureSeconds;
      const arrivalSeconds = presentedTimes.arrivalSeconds + leadSeconds;
      return { captureSeconds, arrivalSeconds };
    };
  }
}
