// The trip of a camera frame through the real worker, against stand-ins for browsers' frames.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DeviceBrowser } from "./device-page.js";

const browser = await DeviceBrowser.launch();
after(() => browser.close());

/**
 * Runs in the page. The video shows an upright scene that is brightest in its top left corner. As
 * in WebKit, a `VideoFrame` holds the sensor's NV12 planes and has no `rotation`: they are upright
 * after `fake.quarterTurns` clockwise turns. The clock advances only through `fake.now`.
 */
function installFakeFrames(options) {
  const fake = (window.fake = { now: 0, angle: 90, quarterTurns: 0, bitmapCount: 0, ...options });
  const [width, height] = [160, 96];
  const getLuma = (x, y) => (fake.isBlank ? 0 : 230 - x - y / 2 - 20 * ((x >> 4) % 2));
  performance.now = () => fake.now;
  Object.defineProperty(screen.orientation, "angle", { get: () => fake.angle });

  navigator.mediaDevices.getUserMedia = async () => {
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const context = canvas.getContext("2d", { willReadFrequently: true });
    const image = new ImageData(width, height);
    setInterval(() => {
      for (let index = 0; index < width * height; index++) {
        image.data.fill(
          getLuma(index % width, Math.floor(index / width)),
          4 * index,
          4 * index + 3,
        );
        image.data[4 * index + 3] = 255;
      }
      context.putImageData(image, 0, 0);
    }, 33);
    const stream = canvas.captureStream();
    return stream;
  };
  const createBitmap = createImageBitmap;
  window.createImageBitmap = (source) => {
    fake.bitmapCount += source instanceof HTMLVideoElement;
    return createBitmap(source);
  };

  const createFrame = (RealVideoFrame) => {
    if (fake.isMuted) throw new DOMException("No video frame", "InvalidStateError");
    const [codedWidth, codedHeight] = fake.quarterTurns % 2 ? [height, width] : [width, height];
    const bytes = new Uint8Array(4 * width * height).fill(128);
    for (let index = 0; index < width * height; index++) {
      let [x, y, side] = [index % codedWidth, Math.floor(index / codedWidth), codedHeight];
      for (let turn = 0; turn < fake.quarterTurns; turn++)
        [x, y, side] = [side - 1 - y, x, width + height - side];
      bytes[index] = getLuma(x, y);
    }
    const { format = "NV12", colorSpace } = fake;
    return new RealVideoFrame(bytes, { format, colorSpace, codedWidth, codedHeight, timestamp: 0 });
  };
  delete VideoFrame.prototype.rotation;
  window.VideoFrame = new Proxy(VideoFrame, { construct: createFrame });
  if (options.hasVideoFrame === false) delete window.VideoFrame;

  /** Takes `count` frames, and describes each as the player would show it. */
  fake.takeFrames = async (count) => {
    const descriptions = [];
    while (descriptions.length < count) {
      const { width, luma, quarterTurns } = await window.waitForFrame();
      // Clockwise from the top left.
      const corners = [0, width - 1, -1, -width].map((index) => luma.at(index));
      const brightestCorner = (corners.indexOf(Math.max(...corners)) + quarterTurns) % 4;
      descriptions.push(brightestCorner === 0 ? "upright" : `turned ${90 * brightestCorner}°`);
    }
    return descriptions;
  };
}

function useFrames(options, runTest) {
  const pageOptions = { setUp: installFakeFrames, setUpArgument: options, markerNames: ["honey"] };
  return browser.usePage(pageOptions, async (page) => {
    await page.evaluate(() => window.devices.camera.open());
    return runTest(page);
  });
}

const getDiagnostics = (page) => page.evaluate(() => window.devices.tracker.getDiagnostics());
const changeFake = (page, changes) =>
  page.evaluate((value) => void Object.assign(window.fake, value), changes);
const takeFrames = (page, count) => page.evaluate((value) => window.fake.takeFrames(value), count);

/** Five frames outlast those that were waiting or in flight. */
async function assertUpright(page, expectedPath) {
  assert.deepEqual(await takeFrames(page, 5), Array(5).fill("upright"));
  assert.equal((await getDiagnostics(page)).path, expectedPath);
}

async function assertNoBitmaps(page) {
  await changeFake(page, { bitmapCount: 0 });
  assert.deepEqual(await takeFrames(page, 5), Array(5).fill("upright"));
  assert.equal(await page.evaluate(() => window.fake.bitmapCount), 0);
}

for (const quarterTurns of [0, 1, 2, 3]) {
  test(`planes with an unreported rotation of ${90 * quarterTurns}° are shown upright`, () =>
    useFrames({ quarterTurns }, async (page) => {
      await assertUpright(page, `planes, measured at ${90 * quarterTurns}°`);
      await assertNoBitmaps(page);
    }));
}

test("every frame is upright while the phone turns over and the camera lags the screen", () =>
  useFrames({}, async (page) => {
    await assertUpright(page, "planes, measured at 0°");
    await changeFake(page, { angle: 270, now: 100 });
    await assertUpright(page, "planes, measured at 0°");
    await changeFake(page, { quarterTurns: 2, now: 900 });
    await assertUpright(page, "planes, measured at 180°");
    await changeFake(page, { now: 1200 });
    await assertUpright(page, "planes, measured at 180°");
    await assertNoBitmaps(page);
    // A quarter turn changes the size, which is noticed without the screen's angle.
    await changeFake(page, { quarterTurns: 1 });
    await assertUpright(page, "planes, measured at 90°");
  }));

test("a rotation that changes with no other sign is corrected at the next check", () =>
  useFrames({}, async (page) => {
    await assertUpright(page, "planes, measured at 0°");
    await changeFake(page, { quarterTurns: 2 });
    assert.equal((await takeFrames(page, 5)).at(-1), "turned 180°");
    await changeFake(page, { now: 10_000 });
    await takeFrames(page, 2);
    await assertUpright(page, "planes, measured at 180°");
  }));

test("a covered lens uses bitmaps until the rotation can be measured", () =>
  useFrames({ quarterTurns: 2, isBlank: true }, async (page) => {
    await takeFrames(page, 5);
    assert.equal((await getDiagnostics(page)).path, "bitmap");
    await changeFake(page, { isBlank: false });
    await page.waitForFunction(() => window.devices.tracker.getDiagnostics().path !== "bitmap");
    await assertUpright(page, "planes, measured at 180°");
  }));

for (const [name, options] of [
  ["there is no VideoFrame", { hasVideoFrame: false }],
  ["the frames are not YUV", { format: "BGRX" }],
  ["the video gives no VideoFrame", { isMuted: true }],
]) {
  test(`bitmaps arrive upright, in grey 4:2:0, when ${name}`, () =>
    useFrames({ quarterTurns: 1, ...options }, async (page) => {
      await assertUpright(page, "bitmap");
      const [luma, chromaLevels, isVideoRange] = await page.evaluate(async () => {
        const { luma, chroma, isVideoRange } = await window.waitForFrame();
        return [luma[0], [...new Set(chroma)], isVideoRange];
      });
      assert.ok(Math.abs(luma - 230) <= 2, `the first luma sample is ${luma}; expected 230`);
      assert.deepEqual([chromaLevels, isVideoRange], [[128], 0]);
    }));
}

test("a frame is in video range only if it says so", async () => {
  // Chrome on Android leaves the colour space empty.
  for (const [colorSpace, expected] of [
    [{}, 0],
    [{ fullRange: true, matrix: "bt709", primaries: "bt709", transfer: "bt709" }, 0],
    [{ fullRange: false, matrix: "bt709", primaries: "bt709", transfer: "bt709" }, 1],
  ]) {
    await useFrames({ colorSpace }, async (page) => {
      const actual = await page.evaluate(async () => (await window.waitForFrame()).isVideoRange);
      const { "colour space": colourSpace } = await getDiagnostics(page);
      assert.ok(colourSpace.endsWith(`range ${colorSpace.fullRange ?? null}`), colourSpace);
      assert.equal(actual, expected, colourSpace);
    });
  }
});

test("the capture size steps down only while most frames are slow", () =>
  browser.usePage({}, async (page) => {
    const requestedSizes = await page.evaluate(async () => {
      const { CaptureSizeLimiter } = await import("/capture-size.js");
      const requests = [];
      const track = {
        getConstraints: () => ({ width: 1280, height: 720, frameRate: 30 }),
        applyConstraints: async (constraints) => requests.push(Object.values(constraints).join()),
      };
      const limiter = new CaptureSizeLimiter({ getVideoTracks: () => [track] });
      return [7, 8, 0, 15, 15].map((slowFrameCount) => {
        for (let index = 0; index < 15; index++)
          limiter.addFrameTime(index < slowFrameCount ? 80 : 10);
        return requests.splice(0).join();
      });
    });
    assert.deepEqual(requestedSizes, ["", "960,540,30", "", "640,360,30", ""]);
  }));
