// The IMU's samples and the frames' times, as the tracker worker receives them.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DeviceBrowser } from "./device-page.js";

const browser = await DeviceBrowser.launch([
  "--use-fake-device-for-media-stream",
  "--auto-accept-camera-and-microphone-capture",
]);
after(() => browser.close());

/** Runs in the page. Records the frame requests that reach the worker, and can fake Safari. */
function installMotionSpies({ userAgent } = {}) {
  if (userAgent) Object.defineProperty(navigator, "userAgent", { value: userAgent });
  window.requests = [];
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (request, transfer) {
    const frameSeconds = request.frame?.timestamp / 1e6;
    postMessage.call(this, request, transfer);
    if (request.motionSamples) window.requests.push({ ...request, frameSeconds });
  };
  window.dispatchMotion = (timeStamp, rotationRate) => {
    const accelerationIncludingGravity = { x: 1, y: 2, z: 3 };
    const init = { accelerationIncludingGravity, rotationRate };
    const event = new DeviceMotionEvent("devicemotion", init);
    dispatchEvent(Object.defineProperty(event, "timeStamp", { value: timeStamp }));
  };
}

function assertNear(actual, expected, tolerance) {
  assert.ok(
    expected.every((value, index) => Math.abs(actual[index] - value) <= tolerance),
    `${actual} is not ${expected}`,
  );
}

test("the browser's sensors are read in the phone's axes and SI units", () =>
  browser.usePage({}, async (page) => {
    const devtools = await page.context().newCDPSession(page);
    const readings = {
      accelerometer: { x: 1, y: -2, z: 9 },
      "linear-acceleration": { x: 0, y: 0, z: 0 },
      gyroscope: { x: 0.5, y: -1, z: 2 },
    };
    for (const [type, xyz] of Object.entries(readings)) {
      await devtools.send("Emulation.setSensorOverrideEnabled", { enabled: true, type });
      await devtools.send("Emulation.setSensorOverrideReadings", { type, reading: { xyz } });
    }
    await page.evaluate(() => window.devices.imu.start());
    const handle = await page.waitForFunction(() => {
      const values = [...window.devices.imu.readSamples()];
      return values.length > 0 && values;
    });
    const [, ...vectors] = await handle.jsonValue();
    await devtools.detach();
    assertNear(vectors, [1, -2, 9, 0.5, -1, 2], 0.01);
  }));

test("Safari's acceleration is negated, and its delayed samples are backdated", () =>
  browser.usePage(
    { setUp: installMotionSpies, setUpArgument: { userAgent: "iPhone" } },
    async (page) => {
      const values = await page.evaluate(() => {
        window.devices.imu.start();
        for (const milliseconds of [1000, 1050, 1050, 1050, 1067])
          window.dispatchMotion(milliseconds, { alpha: 180, beta: 0, gamma: -90 });
        return [...window.devices.imu.readSamples()];
      });
      assertNear(values.slice(1), [-1, -2, -3, Math.PI, 0, -Math.PI / 2], 1e-9);
      const timestamps = values.filter((_, index) => index % 7 === 0);
      assertNear(timestamps, [1, 1.017, 1.033, 1.05, 1.067], 0.004);
    },
  ));

test("unread samples are bounded, and keep their acceleration without a gyroscope", () =>
  browser.usePage({ setUp: installMotionSpies }, async (page) => {
    const values = await page.evaluate(() => {
      window.devices.imu.start();
      for (let seconds = 1; seconds <= 1000; seconds++) window.dispatchMotion(1000 * seconds);
      return [...window.devices.imu.readSamples()];
    });
    assert.equal(values.length, 7 * 240);
    assert.deepEqual(values.slice(-7), [1000, 1, 2, 3, NaN, NaN, NaN]);
  }));

test("a page that drops frames sends every sample once, and each frame with its own time", () =>
  browser.usePage({ setUp: installMotionSpies, markerNames: ["honey"] }, async (page) => {
    const { sampleCount, requests } = await page.evaluate(async () => {
      window.devices.imu.start();
      window.devices.camera.open();
      let sampleCount = 0;
      for (let index = 0; index < 40; index++) {
        await window.waitForFrame();
        window.dispatchMotion(1000 * ++sampleCount, { alpha: 1, beta: 2, gamma: 3 });
        window.devices.imu.readSamples();
        // The video advances while the main thread is blocked.
        const deadline = performance.now() + 40 * (index % 4);
        while (performance.now() < deadline);
      }
      for (let index = 0; index < 3; index++) await window.waitForFrame();
      const requests = window.requests.map(({ motionSamples, captureSeconds, frameSeconds }) => ({
        timestamps: [...motionSamples].filter((_, index) => index % 7 === 0),
        captureSeconds,
        frameSeconds,
      }));
      return { sampleCount, requests };
    });
    assert.deepEqual(
      requests.flatMap(({ timestamps }) => timestamps),
      Array.from({ length: sampleCount }, (_, index) => index + 1),
    );
    // The first frames show whether the two timestamps are comparable.
    const laterRequests = requests.slice(10);
    const captureTimes = laterRequests.map(({ captureSeconds }) => captureSeconds);
    assertNear(
      captureTimes,
      laterRequests.map(({ frameSeconds }) => frameSeconds),
      1e-4,
    );
    assert.equal(new Set(captureTimes).size, captureTimes.length, "a frame was tracked twice");
  }));
