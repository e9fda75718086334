// The benchmark's measurements of one built site, in Chromium at a phone's size, with no drawing.

import assert from "node:assert/strict";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { PHONE_BOOK_POSITIONS, PHONE_LANDSCAPE, PHONE_PIXEL_RATIO } from "../tests/layout.js";
import { installAudioProbe, PAGE_HOOKS } from "../tests/page-hooks.js";
import { TestPhone } from "../tests/phone.js";

/** The stories' directory names, in the order of the shelf. */
export const STORY_NAMES = fs
  .readdirSync("../stories")
  .filter((name) =>
    ["story.ron", "story.txt"].some((file) => fs.existsSync(`../stories/${name}/${file}`)),
  )
  .sort();
/** Play before each sample, in which V8 optimises the functions that every frame calls. */
const WARM_UP_SECONDS = 3;
const SAMPLE_SECONDS = 5;
const TRIANGLE_SAMPLE_SECONDS = 60;

function usePhone(directory, options, measure) {
  const commonOptions = {
    directory,
    isGzipHost: true,
    viewport: PHONE_LANDSCAPE,
    // The probe's polling would count as main-thread time.
    hooks: PAGE_HOOKS.filter((hook) => hook !== installAudioProbe),
  };
  return TestPhone.use({ ...commonOptions, ...options }, measure);
}

/** Plays the bears on the filmed mat and on the real clock, and calls `measure` once warm. */
function playBears(directory, initScripts, measure) {
  return usePhone(directory, { initScripts, hasFastClock: false }, async (phone) => {
    await phone.load();
    await phone.touch(PHONE_BOOK_POSITIONS[0]);
    await phone.waitForLine("Bramble: ");
    await phone.advanceClock(WARM_UP_SECONDS);
    return measure(phone);
  });
}

async function readCounters({ page, devtools }) {
  const { metrics } = await devtools.send("Performance.getMetrics");
  const counters = await page.evaluate(() => ({
    seconds: performance.now() / 1000,
    frameCount: window.renderControl.frameCount,
    trackedFrameCount: window.observed.trackedFrameCount,
  }));
  return { ...counters, cpuSeconds: metrics.find(({ name }) => name === "ThreadTime").value };
}

/**
 * Returns the rates of rendering and tracking in the bears, and the main thread's CPU time per
 * rendered frame, which includes its message handlers and timers.
 */
export function measurePlayback(directory, { isSafariPath = false } = {}) {
  const initScripts = isSafariPath ? [() => delete VideoFrame.prototype.rotation] : [];
  return playBears(directory, initScripts, async (phone) => {
    await phone.devtools.send("Performance.enable");
    const start = await readCounters(phone);
    await sleep(SAMPLE_SECONDS * 1000);
    const end = await readCounters(phone);
    const getIncrease = (name) => end[name] - start[name];
    return {
      frameRate: getIncrease("frameCount") / getIncrease("seconds"),
      trackingRate: getIncrease("trackedFrameCount") / getIncrease("seconds"),
      frameTimeMs: (1000 * getIncrease("cpuSeconds")) / getIncrease("frameCount"),
    };
  });
}

/** Saves a CPU profile of the main thread in the bears, which Chromium's developer tools open. */
export function saveCpuProfile(directory, outputPath) {
  return playBears(directory, [], async ({ devtools }) => {
    await devtools.send("Profiler.enable");
    await devtools.send("Profiler.setSamplingInterval", { interval: 250 });
    await devtools.send("Profiler.start");
    await sleep(2 * SAMPLE_SECONDS * 1000);
    const { profile } = await devtools.send("Profiler.stop");
    fs.writeFileSync(outputPath, JSON.stringify(profile));
  });
}

/**
 * Returns the most triangles in one frame of a story on the virtual table. A tap at the middle of
 * the tray every five seconds answers whatever the story offers there.
 */
export function measureTriangles(directory, storyName) {
  return usePhone(
    directory,
    { camera: "missing", deviceScaleFactor: PHONE_PIXEL_RATIO },
    async (phone) => {
      await phone.load();
      await phone.touch(PHONE_BOOK_POSITIONS[STORY_NAMES.indexOf(storyName)]);
      await phone.waitForLine(": ");
      await phone.page.evaluate(() => (window.renderControl.maxTriangleCount = 0));
      for (let seconds = 0; seconds < TRIANGLE_SAMPLE_SECONDS; seconds += 5) {
        await phone.advanceClock(5);
        await phone.touch([PHONE_LANDSCAPE.width / 2, PHONE_LANDSCAPE.height - 45]);
      }
      const storageKeys = await phone.page.evaluate(() => Object.keys(localStorage));
      assert.ok(
        storageKeys.some((key) => key.endsWith(`${storyName}.save.ron`)),
        `the tap opened another story than ${storyName}; stored files: ${storageKeys}`,
      );
      return phone.page.evaluate(() => window.renderControl.maxTriangleCount);
    },
  );
}
