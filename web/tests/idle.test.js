// Tests that an idle or failed player stops rendering and releases the camera.

import assert from "node:assert/strict";
import { test } from "node:test";
import { CORNER_BUTTON } from "./layout.js";
import { BOOK_POSITIONS, TestPhone, waitUntil } from "./phone.js";

test("rendering stops when idle and resumes on touch, and a corrupt save is quarantined", () =>
  TestPhone.use({}, async (phone) => {
    await phone.page.addInitScript(() =>
      localStorage.setItem("picnic/bears.save.ron", "(version: 1, tic"),
    );
    await phone.load();
    await phone.waitForIdleRendering();
    await phone.takeScreenshot("asleep");
    await phone.touch(BOOK_POSITIONS[0]);
    await phone.waitForLine("Opening begins");
    const quarantinedSave = await phone.readFile("bears.save.ron.unread");
    assert.equal(quarantinedSave, "(version: 1, tic");
  }));

test("an idle camera is released, and the virtual table is offered without a mat", () =>
  TestPhone.use({}, async (phone) => {
    await phone.page.addInitScript(() =>
      setInterval(() => window.observed.tracks.forEach((value) => (value.enabled = false))),
    );
    await phone.load();
    await phone.touch(BOOK_POSITIONS[0]);
    await waitUntil("the camera opens", () => phone.countLiveCameras());
    await phone.advanceClock(6);
    await phone.takeScreenshot("searching");
    await phone.fastForward(() =>
      waitUntil("the camera closes", async () => !(await phone.countLiveCameras())),
    );
    await phone.waitForIdleRendering();

    await phone.touch(BOOK_POSITIONS[0]);
    await waitUntil("the camera opens again", () => phone.countLiveCameras());
    await waitUntil("the table is chosen", async () => {
      await phone.touch(CORNER_BUTTON);
      await phone.advanceClock(2.5);
      return !(await phone.countLiveCameras());
    });
    await phone.waitForLine("And I'm Pip");
  }));

test("a GPU failure releases the camera and shows an error", () =>
  TestPhone.use({}, async (phone) => {
    await phone.load();
    await phone.touch(BOOK_POSITIONS[0]);
    await phone.waitForLine("Opening begins");
    // wgpu fails fatally if it cannot create a fence.
    await phone.page.evaluate(() => void (WebGL2RenderingContext.prototype.fenceSync = () => null));
    await phone.page.getByText("Picnic has stopped").waitFor({ timeout: 60_000 });
    assert.equal(await phone.countLiveCameras(), 0);
    assert.match(phone.errors.splice(0).join(), /panicked/);
    await phone.page.goto("about:blank");
    phone.errors.length = 0;
  }));
