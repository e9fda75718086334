// Tests that the stage stays on the filmed mat as the phone rotates or loses its camera.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { BRAMBLE, CORNER_BUTTON, FOOTBALL } from "./layout.js";
import {
  BOOK_POSITIONS,
  FIRST_BOOK_PORTRAIT,
  LANDSCAPE,
  PORTRAIT,
  TestPhone,
  waitUntil,
} from "./phone.js";
import { rotateCounterclockwise, toLandscape, waitForAlignedStage } from "./video.js";

test("the stage stays aligned through rotation, and the story survives tracking loss and backgrounding", () =>
  TestPhone.use({}, async (phone) => {
    // Emulate Safari, where only a bitmap of a frame is known to be upright.
    await phone.page.addInitScript(() => delete VideoFrame.prototype.rotation);
    await phone.load();
    await phone.touch(BOOK_POSITIONS[0]);
    await phone.waitForLine("And I'm Pip");
    const setInsets = (insets) =>
      phone.devtools.send("Emulation.setSafeAreaInsetsOverride", { insets });
    await setInsets({ top: 47, bottom: 34 });
    await phone.setViewport(PORTRAIT);
    await waitForAlignedStage(phone, "upright");
    // Rotating a real phone rotates its camera frames, which changes their aspect ratio.
    const setFrameWidth = (width) =>
      phone.page.evaluate(
        (value) =>
          window.observed.tracks.at(-1).applyConstraints({
            width: { exact: value },
            height: { exact: 720 },
          }),
        width,
      );
    await setFrameWidth(540);
    await phone.waitForCondition(
      "upright frames",
      () => document.querySelector("video").videoWidth === 540,
    );
    await phone.advanceClock(4);
    await waitForAlignedStage(phone, "upright");
    await setFrameWidth(1280);
    await setInsets({ left: 47, right: 47, bottom: 21 });
    await phone.setViewport(LANDSCAPE);
    await waitForAlignedStage(phone, "notched");
    assert.ok(await phone.page.evaluate(() => window.observed.requestKinds.has("bitmap")));

    const setCameraBlocked = (isBlocked) =>
      phone.page.evaluate((value) => (window.observed.tracks.at(-1).enabled = !value), isBlocked);
    const isRed = ({ data, width }, [x, y]) => data[4 * (y * width + x)] > 100;
    await setCameraBlocked(true);
    await waitUntil("a bear asks to be found", async () => {
      const image = await phone.takeScreenshot("lost");
      return !isRed(image, [3, 3]) && isRed(image, [137, 290]);
    });
    const before = await phone.getLines();
    await phone.drag([FOOTBALL[0], FOOTBALL[1] - 21], toLandscape(BRAMBLE));
    await phone.advanceClock(4);
    await phone.takeScreenshot("lost");
    assert.deepEqual(await phone.getLines(), before);
    await setCameraBlocked(false);
    await waitForAlignedStage(phone, "found");

    await phone.setHidden(true);
    assert.equal(await phone.countLiveCameras(), 0);
    await phone.waitForCondition(
      "silence",
      () => [...window.observed.audioContexts][0].state === "suspended",
    );
    await sleep(2000);
    const linesWhileHidden = await phone.getLines();
    await phone.drag([FOOTBALL[0], FOOTBALL[1] - 21], toLandscape(BRAMBLE));
    await sleep(3000);
    assert.deepEqual(await phone.getLines(), linesWhileHidden);
    await phone.setHidden(false);
    await waitUntil("the camera is back", async () => (await phone.countLiveCameras()) === 1);
    await waitForAlignedStage(phone, "found");
    await phone.drag([FOOTBALL[0], FOOTBALL[1] - 21], toLandscape(BRAMBLE));
    await phone.waitForLine("WrongBall begins");
    assert.equal(
      (await phone.getLines()).filter((line) => line.includes("Opening begins")).length,
      1,
    );
  }));

test("a rotated sensor's frame and pose are rotated together", () =>
  TestPhone.use({ viewport: PORTRAIT }, async (phone) => {
    await phone.page.addInitScript(() => {
      window.VideoFrame = new Proxy(VideoFrame, {
        construct: (Original, [video]) => new Original(video, { rotation: 90 }),
      });
    });
    await phone.load();
    await phone.touch(FIRST_BOOK_PORTRAIT);
    await phone.waitForLine("Opening begins");
    await waitForAlignedStage(phone, "turned", rotateCounterclockwise);
  }));

test("a denied camera falls back to the virtual table and can be requested again", () =>
  TestPhone.use({ camera: "refused" }, async (phone) => {
    // Emulate Safari, which reports no permission changes.
    await phone.page.addInitScript(() => delete Navigator.prototype.permissions);
    await phone.load();
    await phone.touch(BOOK_POSITIONS[0]);
    await phone.waitForLine("Opening begins");
    await phone.advanceClock(4);
    await phone.takeScreenshot("refused");
    await phone.waitForLine("And I'm Pip");
    await phone.drag(FOOTBALL, toLandscape(BRAMBLE));
    await phone.waitForLine("WrongBall begins");

    await phone.page.context().grantPermissions(["camera"]);
    await phone.touch(CORNER_BUTTON);
    await phone.advanceClock(3);
    assert.equal(await phone.countLiveCameras(), 0, "a child's tap is not enough");
    await phone.longPress(CORNER_BUTTON);
    await waitForAlignedStage(phone, "tried-again");
  }));
