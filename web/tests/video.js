// Generates the simulated video of a mat, and compares screenshots with it. The constants match
// app/tracker-worker/examples/simulate_video.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { BRAMBLE, EMPTY_SPOT, LANDSCAPE } from "./layout.js";
import { waitUntil } from "./player-page.js";

export const VIDEO_PATH = path.resolve("build/mat.y4m");
const [WIDTH, HEIGHT, FOCAL] = [1280, 720, 0.85 * 1280];
const [DISTANCE, TILT, AIM] = [1.45, 0.92, [0.04, -0.125]];
const [COS, SIN] = [Math.cos(TILT), Math.sin(TILT)];
const REST_POSE = {
  rotation: [
    [1, 0, 0],
    [0, COS, SIN],
    [0, -SIN, COS],
  ],
  translation: [0, -COS * AIM[0] - SIN * AIM[1], DISTANCE + SIN * AIM[0] - COS * AIM[1]],
};
// Opposite corners of the volume in which toys and hints occlude the video.
const STAGE_BOUNDS = [
  [-0.6, -0.2, 0.36],
  [0.36, 0.17, 0],
];

/** Writes the simulated video, and returns the native tracker's time on each frame. */
export function generateVideo() {
  const markerPaths = ["meadow", "honey"].map((name) => `../markers/${name}/${name}.png`);
  return simulateVideo(VIDEO_PATH, markerPaths);
}

/** Writes to `videoPath` a hand-held view, in perspective, of the first of `imagePaths` on a table. */
export function simulateVideo(videoPath, imagePaths, options = []) {
  fs.mkdirSync(path.dirname(videoPath), { recursive: true });
  return JSON.parse(
    execFileSync(process.env.PICNIC_VIDEO_SIMULATOR, [...options, videoPath, ...imagePaths]),
  );
}

/** Writes to `videoPath` a turn away from the meadow and back. Returns its poses and IMU samples. */
export function simulateTurn(videoPath) {
  return simulateVideo(videoPath, ["../markers/meadow/meadow.png"], ["--turn"]);
}

/** Writes to `videoPath` a hand that covers the meadow's centre and leaves again. */
export function simulateHand(videoPath) {
  fs.mkdirSync(path.dirname(videoPath), { recursive: true });
  const matPath = "../markers/meadow/meadow.png";
  execFileSync(process.env.PICNIC_VIDEO_SIMULATOR, ["--hand", videoPath, matPath]);
}

export function ensureVideo() {
  if (!fs.existsSync(VIDEO_PATH)) generateVideo();
}

/** Returns `frameCount` frames of the video as JPEG files, evenly spaced over its loop. */
export function encodeVideoFrames(frameCount) {
  ensureVideo();
  const frames = readVideoFrames();
  const input = `-f rawvideo -pixel_format yuv420p -video_size ${WIDTH}x${HEIGHT} -i -`;
  return Array.from({ length: frameCount }, (_, index) =>
    execFileSync("ffmpeg", `-loglevel error ${input} -q:v 2 -f mjpeg -`.split(" "), {
      input: frames[Math.floor((index * frames.length) / frameCount)],
    }),
  );
}

function getCoverScale({ width, height }) {
  return Math.max(width / WIDTH, height / HEIGHT);
}

/** Projects a point in mat widths to the pixels of a screen that the video covers. */
export function projectToScreen(screen, [matX, matY, matZ], { rotation, translation } = REST_POSE) {
  const [x, y, depth] = rotation.map(
    (row, axis) => row[0] * matX + row[1] * matY - row[2] * matZ + translation[axis],
  );
  const scale = (FOCAL * getCoverScale(screen)) / depth;
  return [screen.width / 2 + x * scale, screen.height / 2 + y * scale];
}

export function toLandscape(point) {
  return projectToScreen(LANDSCAPE, point);
}

export function readVideoFrames(videoPath = VIDEO_PATH) {
  const bytes = fs.readFileSync(videoPath);
  const [start, length] = [bytes.indexOf("\n") + 1, "FRAME\n".length + 1.5 * WIDTH * HEIGHT];
  const frame = (_, index) =>
    bytes.subarray(start + index * length, start + (index + 1) * length).subarray(6);
  return Array.from({ length: (bytes.length - start) / length }, frame);
}

/** Interpolates a plane bilinearly, as the GPU does. Pixel centres are at half-integers. */
function samplePlane(frame, offset, width, height, x, y) {
  const clamp = (value, size) => Math.min(Math.max(value - 0.5, 0), size - 1.001);
  const [u, v] = [clamp(x, width), clamp(y, height)];
  const index = offset + Math.floor(v) * width + Math.floor(u);
  const sampleRow = (start) => frame[start] + (frame[start + 1] - frame[start]) * (u % 1);
  return sampleRow(index) * (1 - (v % 1)) + sampleRow(index + width) * (v % 1);
}

function readRgb(frame, x, y) {
  const luma = 1.164 * (samplePlane(frame, 0, WIDTH, HEIGHT, x, y) - 16);
  const [blue, red] = [1, 1.25].map(
    (plane) =>
      samplePlane(frame, plane * WIDTH * HEIGHT, WIDTH / 2, HEIGHT / 2, x / 2, y / 2) - 128,
  );
  return [luma + 1.596 * red, luma - 0.392 * blue - 0.813 * red, luma + 2.017 * blue];
}

/** Returns the fraction of the pixels of `image` in a box that differ from the video's `frame`. */
export function measureDifference(
  image,
  frame,
  [left, top, right, bottom],
  step,
  isSkipped = () => false,
) {
  let [count, differingCount] = [0, 0];
  const toVideoCoordinate = (coordinate, screen, videoSize) =>
    videoSize / 2 + (coordinate + 0.5 - screen / 2) / getCoverScale(image);
  for (let y = Math.round(top); y < bottom; y += step) {
    for (let x = Math.round(left); x < right; x += step) {
      if (isSkipped(x, y)) continue;
      count++;
      const videoRgb = readRgb(
        frame,
        toVideoCoordinate(x, image.width, WIDTH),
        toVideoCoordinate(y, image.height, HEIGHT),
      );
      const screenRgb = image.data.subarray(4 * (y * image.width + x));
      differingCount += videoRgb.some(
        (value, channel) => Math.abs(value - screenRgb[channel]) > 12,
      );
    }
  }
  return differingCount / count;
}

/** Rotates a screenshot by 90° counterclockwise. */
export function rotateCounterclockwise({ width, height, data }) {
  const rotatedPixels = Buffer.alloc(data.length);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    data.copy(rotatedPixels, 4 * ((width - 1 - x) * height + y), 4 * pixel, 4 * pixel + 4);
  }
  return { width: height, height: width, data: rotatedPixels };
}

/**
 * Returns the fraction of pixels that differ from the video, outside the stage and around each of
 * `points`.
 */
function measureCoverage(image, pixelRatio, points) {
  const radius = 8 * pixelRatio;
  const [from, to] = STAGE_BOUNDS.map((corner) => projectToScreen(image, corner));
  const isStage = (x, y) => x > from[0] && x < to[0] && y > from[1] && y < to[1];
  const scoredFrames = readVideoFrames().map((frame) => [
    measureDifference(image, frame, [0, 0, image.width, image.height], 5 * pixelRatio, isStage),
    frame,
  ]);
  const [background, frame] = scoredFrames.sort(([left], [right]) => left - right)[0];
  const measureAround = ([x, y]) =>
    measureDifference(image, frame, [x - radius, y - radius, x + radius, y + radius], pixelRatio);
  return {
    background,
    points: points.map((point) => measureAround(projectToScreen(image, point))),
  };
}

/**
 * Waits until the video fills the screen unstretched and in its own colours, with a bear on its
 * spot. The last screenshot is saved as `name`.
 */
export async function waitForAlignedStage(phone, name, transform = (image) => image) {
  let coverage;
  await waitUntil(
    () => `${name}: ${JSON.stringify(coverage)}`,
    async () => {
      const image = await phone.takeScreenshot(name);
      const [width, pixelRatio] = await phone.page.evaluate(() => [innerWidth, devicePixelRatio]);
      coverage = measureCoverage(transform(image), pixelRatio, [BRAMBLE, EMPTY_SPOT]);
      return (
        image.width === width * pixelRatio &&
        coverage.background < 0.3 &&
        coverage.points[0] > 0.8 &&
        coverage.points[1] < 0.3
      );
    },
  );
}
