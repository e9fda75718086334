// Tests of playing the stories: touches, shakes, hints and the shelf.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  BEACH_BALL,
  BRAMBLE,
  DRAWER_HANDLE,
  FOOTBALL,
  HONEY,
  PIP,
  POT,
  SCREEN_CENTRE,
  SHELF_BUTTON,
} from "./layout.js";
import { BOOK_POSITIONS, LANDSCAPE, TestPhone } from "./phone.js";
import { toLandscape, waitForAlignedStage } from "./video.js";

function getFlowerPoint(_, step) {
  const angle = (step / 50) * 2 * Math.PI;
  const radius = 45 + 52 * Math.abs(Math.sin(2.5 * angle));
  return [SCREEN_CENTRE[0] + radius * Math.cos(angle), 140 + radius * Math.sin(angle)];
}

/** Opens story `storyIndex` through the drawer and the shelf. */
async function switchStory(phone, storyIndex) {
  for (const point of [DRAWER_HANDLE, SHELF_BUTTON, BOOK_POSITIONS[storyIndex]]) {
    await phone.advanceClock(3);
    await phone.touch(point);
  }
}

test("touches and a shake reach each of the five arcs on a tracked mat", () =>
  TestPhone.use({}, async (phone) => {
    await phone.load();
    await phone.advanceClock(2);
    await phone.takeScreenshot("opening");
    assert.equal(await phone.countLiveCameras(), 0);
    assert.deepEqual(await phone.getLines(), []);

    await phone.touch(BOOK_POSITIONS[0]);
    await phone.waitForLine("And I'm Pip");
    await waitForAlignedStage(phone, "sideways");
    await phone.drag(FOOTBALL, toLandscape(BRAMBLE));
    await phone.waitForLine("WrongBall begins");
    await phone.waitForLine("the player catches football");
    await phone.drag(BEACH_BALL, toLandscape(BRAMBLE));
    await phone.waitForLine("PlayBall begins");
    await phone.shake(phone.waitForLine("Bees begins"));
    await phone.advanceClock(3);
    await phone.takeScreenshot("bees");
    await phone.touch(...Array.from({ length: 51 }, getFlowerPoint));
    await phone.waitForLine("draws flower");
    await phone.waitForLine("Can you help?");
    await phone.drag(BEACH_BALL, toLandscape(PIP));
    await phone.waitForLine("SadBear begins");
    await phone.drag(HONEY, toLandscape(POT));
    await phone.waitForLine("Honey begins");
    await phone.waitForLine("does eat");
    await phone.takeScreenshot("honey");

    const observed = await phone.page.evaluate(() => ({
      ...window.observed,
      requestKinds: [...window.observed.requestKinds],
      audioContexts: [],
    }));
    assert.equal(observed.tracks.length, 1, "the camera is opened once");
    assert.deepEqual(
      observed.requestKinds,
      ["module", "frame"],
      "the camera's own planes are used",
    );
    assert.ok(observed.peakAmplitude > 0.05, "audio peak exceeds 0.05");
  }));

test("stored settings apply, and a hint appears on the virtual table while muted", () =>
  TestPhone.use({ camera: "missing" }, async (phone) => {
    await phone.page.addInitScript(() =>
      localStorage.setItem("picnic/settings.ron", "(version: 1, volume: 0, left_handed: true)"),
    );
    await phone.load();
    await phone.touch(BOOK_POSITIONS[0]);
    await phone.waitForLine("hints: Slide it over");
    await phone.takeScreenshot("hint");
    await phone.touch([33, 33]);
    await phone.advanceClock(2);
    await phone.takeScreenshot("drawer");
    await phone.touch([74, 66]);
    await phone.waitForLine("Bees begins");
    assert.equal(await phone.page.evaluate(() => window.observed.peakAmplitude), 0);
  }));

test("each story opens from the shelf with its recordings loaded and its choices working", () =>
  TestPhone.use({ camera: "missing" }, async (phone) => {
    const babbleWarnings = [];
    phone.page.on(
      "console",
      (value) => value.text().includes("babble is used") && babbleWarnings.push(value.text()),
    );
    await phone.load();
    await phone.touch(BOOK_POSITIONS[0]);
    await phone.waitForLine("And I'm Pip");
    await phone.waitForCondition(
      "the offline copy",
      () => document.body.dataset.offline === "ready",
    );
    await switchStory(phone, 1);
    await phone.waitForLine("Welcome to the Domino Show");
    await phone.advanceClock(1);
    await phone.takeScreenshot("dominoes");
    await switchStory(phone, 2);
    await phone.waitForLine("Get Mabel's key");
    await phone.advanceClock(2);
    await phone.takeScreenshot("heist");
    await switchStory(phone, 3);
    await phone.waitForLine("I'm Juno");
    await phone.waitForLine("with the trumpet?");
    await phone.takeScreenshot("choices");
    await phone.touch([SCREEN_CENTRE[0], LANDSCAPE.height - 56]);
    await phone.waitForLine("Juno: I'll climb");
    assert.deepEqual(babbleWarnings, []);
  }));
