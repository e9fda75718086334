// The canvas's resolution on a dense screen.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  BRAMBLE,
  PHONE_BOOK_POSITIONS,
  PHONE_LANDSCAPE,
  PHONE_PIXEL_RATIO,
  PHONE_TRAY,
} from "./layout.js";
import { TestPhone } from "./phone.js";
import { projectToScreen } from "./video.js";

/** Returns the width of the canvas's drawing buffer, and its width on the screen. */
function readCanvasWidths({ page }) {
  return page.evaluate(() => {
    const canvas = document.getElementById("stage");
    return [canvas.width, Math.round(canvas.getBoundingClientRect().width)];
  });
}

test("the pixel ratio is capped, slow frames lower it, and touches still hit their targets", () =>
  TestPhone.use(
    { viewport: PHONE_LANDSCAPE, deviceScaleFactor: PHONE_PIXEL_RATIO },
    async (phone) => {
      const { width } = PHONE_LANDSCAPE;
      await phone.load({ quality: "" });
      assert.deepEqual(await readCanvasWidths(phone), [2 * width, width]);

      // On the fast clock, every frame appears to take 200 ms or more.
      await phone.touch(PHONE_BOOK_POSITIONS[0]);
      await phone.waitForLine("Can you help?");
      await phone.advanceClock(8);
      await phone.takeScreenshot("lowest-quality");
      assert.deepEqual(await readCanvasWidths(phone), [width, width]);
      await phone.drag(PHONE_TRAY.beachBall, projectToScreen(PHONE_LANDSCAPE, BRAMBLE));
      await phone.waitForLine("PlayBall begins");
    },
  ));
