// Times a camera frame's whole trip to the player on each frame path, and the worker against the
// native build on the same frames. It fails only if the mat is not tracked, never on a time.

import assert from "node:assert/strict";
import { DeviceBrowser } from "./device-page.js";
import { ensureVideo, generateVideo, readVideoFrames, VIDEO_PATH } from "./video.js";

const ROUND_COUNT = 5;
const [WARM_UP_FRAME_COUNT, FRAME_COUNT] = [60, 150];
const markerNames = ["meadow", "honey"];
/** Each path, and the script that forces Chromium onto it. */
const PATHS = {
  "planes (Chrome)": () => {},
  "measured planes (Safari)": () => delete VideoFrame.prototype.rotation,
  "bitmaps (no VideoFrame)": () => delete window.VideoFrame,
};

const computeMedian = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const computeMean = (values) => values.reduce((sum, value) => sum + value) / values.length;

/** Returns the mean over all frames of each frame's median time across `rounds`. */
function computeMeanTime(rounds) {
  const getTimes = (frameIndex) => rounds.map(({ milliseconds }) => milliseconds[frameIndex]);
  return computeMean(rounds[0].milliseconds.map((_, index) => computeMedian(getTimes(index))));
}

/** Runs in the page. Tracks each of the video's frames in a new worker, and returns the timings. */
async function trackVideoFrames(frameCount) {
  const fetchBytes = async (path) => (await fetch(path)).arrayBuffer();
  window.module ??= await WebAssembly.compile(await fetchBytes("/workers/tracker_bg.wasm"));
  window.planes ??= await Promise.all(
    Array.from({ length: frameCount }, (_, index) => fetchBytes(`/frames/${index}`)),
  );
  const worker = new Worker("/workers/track.js", { type: "module" });
  const sendRequest = (request) =>
    new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.postMessage(request, [request.frame, request.recycledBuffer].filter(Boolean));
    });
  await sendRequest({ module: window.module, markers: window.markers });
  const result = { detectionCount: 0, milliseconds: [] };
  const frameOptions = { format: "I420", codedWidth: 1280, codedHeight: 720, timestamp: 0 };
  // Each reply's buffer is recycled, as in the page.
  let recycledBuffer;
  for (const [index, planes] of window.planes.entries()) {
    const { message, milliseconds, isMatDetected } = await sendRequest({
      frame: new VideoFrame(planes, frameOptions),
      rotationDegrees: 0,
      captureSeconds: index / 30,
      arrivalSeconds: index / 30,
      screenRotationDegrees: 0,
      motionSamples: new Float64Array(),
      recycledBuffer,
    });
    recycledBuffer = message.buffer;
    result.milliseconds.push(milliseconds);
    result.detectionCount += isMatDetected;
  }
  worker.terminate();
  return result;
}

/** Runs in the page. Takes `frameCount` frames from the camera as the player does. */
async function takeCameraFrames(frameCount) {
  const { tracker } = window.devices;
  await window.waitForFrame();
  const [start, before, latencies] = [performance.now(), tracker.getDiagnostics(), []];
  while (latencies.length < frameCount) {
    const { timestampSeconds } = await window.waitForFrame();
    latencies.push(performance.now() - 1000 * timestampSeconds);
  }
  const after = tracker.getDiagnostics();
  return {
    frameSize: after["frame size"],
    meanMilliseconds: after["mean time (ms)"],
    latencies,
    seconds: (performance.now() - start) / 1000,
    frameCount: after.frames - before.frames,
    matFrameCount: after["frames with the mat"] - before["frames with the mat"],
  };
}

/** Alternates native and browser rounds. Returns the native time per frame. */
async function compareWithNative(page) {
  const videoFrames = readVideoFrames();
  await page.route("**/frames/*", (route) =>
    route.fulfill({ body: Buffer.from(videoFrames[route.request().url().split("/").at(-1)]) }),
  );
  const [native, worker] = [[], []];
  for (let round = 0; round < ROUND_COUNT; round++) {
    native.push(generateVideo());
    worker.push(await page.evaluate(trackVideoFrames, videoFrames.length));
  }
  for (const { detectionCount } of [...native, ...worker])
    assert.ok(detectionCount >= videoFrames.length - 2, `the mat was in ${detectionCount} frames`);
  const [nativeMs, workerMs] = [native, worker].map(computeMeanTime);
  console.log(
    `On the same frames, native takes ${nativeMs.toFixed(2)} ms and the worker ${workerMs.toFixed(2)} ms:`,
    `${(workerMs / nativeMs).toFixed(2)} times as long.`,
  );
  return nativeMs;
}

/** Returns one row of the table. CPU time is of all Chromium's processes, the fake camera's too. */
async function measureTrip(page, nativeMs) {
  const devtools = await page.context().browser().newBrowserCDPSession();
  const getCpuSeconds = async () => {
    const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
    return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  };
  await page.evaluate(() => window.devices.camera.open());
  await page.evaluate(takeCameraFrames, WARM_UP_FRAME_COUNT);
  const startCpuSeconds = await getCpuSeconds();
  const result = await page.evaluate(takeCameraFrames, FRAME_COUNT);
  const cpuSeconds = (await getCpuSeconds()) - startCpuSeconds;
  const { frameCount, matFrameCount, meanMilliseconds } = result;
  assert.ok(matFrameCount >= 0.9 * frameCount, `the mat was in ${matFrameCount} of ${frameCount}`);
  const round = (value) => Number(value.toFixed(1));
  return {
    size: result.frameSize,
    "frames/s": round(frameCount / result.seconds),
    "camera to player, ms": round(computeMedian(result.latencies)),
    "CPU, ms": round((1000 * cpuSeconds) / frameCount),
    "worker, ms": meanMilliseconds,
    "worker / native": round(meanMilliseconds / nativeMs),
  };
}

ensureVideo();
const browser = await DeviceBrowser.launch([
  "--use-fake-device-for-media-stream",
  `--use-file-for-fake-video-capture=${VIDEO_PATH}`,
  "--auto-accept-camera-and-microphone-capture",
]);
try {
  const nativeMs = await browser.usePage({ markerNames }, compareWithNative);
  const rows = {};
  for (const [name, setUp] of Object.entries(PATHS)) {
    rows[name] = await browser.usePage({ markerNames, setUp }, (page) =>
      measureTrip(page, nativeMs),
    );
  }
  console.table(rows);
} finally {
  await browser.close();
}
