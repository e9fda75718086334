// Tests that the virtual table turns with the phone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BOOK_POSITIONS, TestPhone } from "./phone.js";

/** Runs in the page. Tilts a phone in landscape up by `degrees` from `startDegrees`, in one second. */
function tiltPhone({ startDegrees, degrees }) {
  const angle = (screen.orientation.angle * Math.PI) / 180;
  const toPhoneAxes = (right, up, back) => [
    right * Math.cos(angle) + up * Math.sin(angle),
    up * Math.cos(angle) - right * Math.sin(angle),
    back,
  ];
  // The emulated sensor reports a phone that lies flat.
  const blockSensor = (event) => event.isTrusted && event.stopImmediatePropagation();
  addEventListener("devicemotion", blockSensor, { capture: true });
  const startTime = performance.now();
  const dispatchSample = (pitchDegrees, degreesPerSecond, timeStamp) => {
    const pitch = (pitchDegrees * Math.PI) / 180;
    const [x, y, z] = toPhoneAxes(0, 9.81 * Math.cos(pitch), -9.81 * Math.sin(pitch));
    const [alpha, beta, gamma] = toPhoneAxes(degreesPerSecond, 0, 0);
    const event = new DeviceMotionEvent("devicemotion", {
      accelerationIncludingGravity: { x, y, z },
      rotationRate: { alpha, beta, gamma },
    });
    dispatchEvent(Object.defineProperty(event, "timeStamp", { value: timeStamp }));
  };
  for (let index = 0; index <= 60; index++) {
    dispatchSample(startDegrees + (degrees * index) / 60, degrees, startTime + (1000 * index) / 60);
  }
  // Without further samples the gyroscope would time out, which recentres the view.
  setInterval(() => dispatchSample(startDegrees + degrees, 0, performance.now() + 1000), 50);
}

/** Returns how much bluer than red the top left of `image` is, from -255 to 255. */
function measureBlueness({ data, width, height }) {
  const offset = 4 * (Math.round(0.3 * height) * width + Math.round(0.03 * width));
  return data[offset + 2] - data[offset];
}

test("tilting the phone up turns the virtual table's view from the wood to the sky", () =>
  TestPhone.use({ camera: "missing" }, async (phone) => {
    await phone.load();
    await phone.touch(BOOK_POSITIONS[0]);
    await phone.waitForLine("And I'm Pip");
    assert.ok(measureBlueness(await phone.takeScreenshot("table")) < -40);
    await phone.page.evaluate(tiltPhone, { startDegrees: -90, degrees: 50 });
    assert.ok(measureBlueness(await phone.takeScreenshot("table-sky")) > 0);
  }));
