// The tracker's recent rate and time, for the diagnostics. They outlive the camera's stream.

import type { FrameReply } from "./messages.js";

const MAX_SAMPLE_COUNT = 90;
/** A longer interval between frames means that the camera was closed, and starts a new window. */
const MAX_INTERVAL_MS = 2000;

function roundToTenth(value: number): number {
  return Math.round(10 * value) / 10;
}

export class TrackingStatistics {
  private samples: { time: number; milliseconds: number }[] = [];
  private frameCount = 0;
  private matFrameCount = 0;
  private isMatDetected = false;

  addReply({ milliseconds, isMatDetected }: FrameReply): void {
    const time = performance.now();
    if (time - (this.samples.at(-1)?.time ?? time) > MAX_INTERVAL_MS) this.samples = [];
    if (this.samples.push({ time, milliseconds }) > MAX_SAMPLE_COUNT) this.samples.shift();
    this.frameCount++;
    this.matFrameCount += Number(isMatDetected);
    this.isMatDetected = isMatDetected;
  }

  getDiagnostics(): Record<string, number | boolean> {
    const { samples, frameCount, matFrameCount, isMatDetected } = this;
    const spanMs = (samples.at(-1)?.time ?? 0) - (samples[0]?.time ?? 0);
    const durations = samples.map(({ milliseconds }) => milliseconds);
    const totalMs = durations.reduce((sum, duration) => sum + duration, 0);
    return {
      "frames a second": spanMs && roundToTenth((1000 * (samples.length - 1)) / spanMs),
      "mean time (ms)": totalMs && roundToTenth(totalMs / samples.length),
      "max time (ms)": roundToTenth(Math.max(0, ...durations)),
      frames: frameCount,
      "frames with the mat": matFrameCount,
      "mat detected": isMatDetected,
    };
  }
}
