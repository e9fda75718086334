// Plays the bears to their ending in each browser engine, at a real phone's size and pixel ratio.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { launchChromium } from "./engines/chromium.js";
import { launchFirefox } from "./engines/firefox.js";
import { startInstrumentedSite } from "./engines/instrumented-site.js";
import { launchWebKit } from "./engines/webkit.js";
import {
  BRAMBLE,
  PHONE_BOOK_POSITIONS,
  PHONE_LANDSCAPE,
  PHONE_PIXEL_RATIO,
  PHONE_PORTRAIT,
  PHONE_TRAY,
  POT,
} from "./layout.js";
import { solveGateQuestion, waitForScreen } from "./parents.js";
import { waitUntil } from "./player-page.js";
import { projectToScreen, waitForAlignedStage } from "./video.js";

const LAUNCHERS = { chromium: launchChromium, firefox: launchFirefox, webkit: launchWebKit };

async function assertViewport({ page }, { width, height }) {
  const actual = await page.evaluate(() => [innerWidth, innerHeight, devicePixelRatio]);
  assert.deepEqual(actual, [width, height, PHONE_PIXEL_RATIO]);
}

/** Saves a screenshot as `name`, once the canvas in it is not blank. */
function takeStageScreenshot(phone, name) {
  return waitUntil(`${name}.png to have over 1000 colours`, async () => {
    const { data } = await phone.takeScreenshot(name);
    return new Set(new Uint32Array(Uint8Array.from(data).buffer)).size > 1000;
  });
}

/** Taps the button or label with `text`, once nothing covers it. */
async function tapControl(phone, text) {
  const findCentre = (value) => {
    const controls = [...document.querySelectorAll("button, label")];
    const control = controls.find((item) => item.textContent === value && item.offsetParent);
    const { x, y, width, height } = control?.getBoundingClientRect() ?? new DOMRect();
    const centre = [x + width / 2, y + height / 2].map(Math.round);
    return control?.contains(document.elementFromPoint(...centre)) && centre;
  };
  await phone.touch(await phone.waitForCondition(`the control ${text}`, findCentre, text));
}

async function setTimeLimit(phone) {
  const waitForText = (text) =>
    phone.waitForCondition(
      text,
      (value) => document.querySelector("dialog[open]")?.textContent.includes(value),
      text,
    );
  await tapControl(phone, "Settings for grown-ups");
  await waitForText("What is");
  const question = await phone.page.evaluate(
    () => document.querySelector("dialog[open]").textContent,
  );
  for (const key of [...String(solveGateQuestion(question)), "OK"]) await tapControl(phone, key);
  await tapControl(phone, "30");
  await waitForText("30 minutes left");
  await phone.takeScreenshot("settings");
  await tapControl(phone, "Done");
  await waitForScreen(phone, "shelf");
  await phone.advanceClock(1);
}

async function playBears(phone) {
  await phone.load();
  await assertViewport(phone, PHONE_LANDSCAPE);
  await phone.advanceClock(2);
  await takeStageScreenshot(phone, "shelf");
  await setTimeLimit(phone);
  await phone.touch(PHONE_BOOK_POSITIONS[0]);
  await phone.waitForLine("Can you help?");
  await waitForAlignedStage(phone, "tracked");

  await phone.drag(PHONE_TRAY.beachBall, projectToScreen(PHONE_LANDSCAPE, BRAMBLE));
  await phone.waitForLine("PlayBall begins");
  await phone.waitForLine("Let's all play catch!");
  await takeStageScreenshot(phone, "catch");
  await phone.waitForLine("the player catches beach");
  await phone.drag(PHONE_TRAY.honey, projectToScreen(PHONE_LANDSCAPE, POT));
  await phone.waitForLine("does eat");

  await phone.setViewport(PHONE_PORTRAIT);
  await phone.advanceClock(1);
  await assertViewport(phone, PHONE_PORTRAIT);
  await takeStageScreenshot(phone, "upright");
  await phone.setViewport(PHONE_LANDSCAPE);
  await phone.waitForLine("== The end");
  const { peakAmplitude, trackedFrameCount } = await phone.page.evaluate(() => ({
    peakAmplitude: window.observed.peakAmplitude,
    trackedFrameCount: window.observed.trackedFrameCount,
  }));
  assert.ok(peakAmplitude > 0.05, `audio peak is ${peakAmplitude}; expected over 0.05`);
  assert.ok(trackedFrameCount > 0, "the tracker returned no frame");
  assert.equal(await phone.countLiveCameras(), 1, "the story fell back to the virtual table");
  await phone.advanceClock(4);
  await takeStageScreenshot(phone, "ending");
}

for (const [name, launch] of Object.entries(LAUNCHERS)) {
  test(`${name} sets a time limit, and plays the bears to an ending on a filmed mat`, async (t) => {
    await using resources = new AsyncDisposableStack();
    const homeDirectory = fs.mkdtempSync(path.join(os.tmpdir(), "picnic-"));
    resources.defer(() => fs.rmSync(homeDirectory, { recursive: true, maxRetries: 5 }));
    const site = resources.adopt(await startInstrumentedSite("site"), ({ stop }) => stop());
    const options = { viewport: PHONE_LANDSCAPE, pixelRatio: PHONE_PIXEL_RATIO, homeDirectory };
    const phone = await launch(resources, site, options);
    phone.screenshotDirectory = `screenshots/${name}`;
    await playBears(phone).catch(async (error) => {
      await phone.takeScreenshot("failure").catch(() => {});
      throw error;
    });
    await phone.assertNoErrors();
    assert.deepEqual(
      site.responses.filter(({ status }) => status !== 200),
      [],
    );
    t.diagnostic(await phone.page.evaluate(() => navigator.userAgent));
  });
}
