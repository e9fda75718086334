// Full screen in a tab. Chromium's own Fullscreen API runs; the orientation lock is a stand-in.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DeviceBrowser } from "./device-page.js";

const browser = await DeviceBrowser.launch();
after(() => browser.close());

/**
 * Runs in the page. As in Chrome on Android, the lock needs full screen. Timers and the clock
 * advance only in `fake.advanceClock`.
 */
function installFakeScreen({ hasLock = true, hasFullScreen = true, hasTouch = true }) {
  const fake = (window.fake = { calls: [] });
  let [now, timerCallbacks] = [0, []];
  performance.now = () => now;
  fake.captureTimers = (action) => {
    const realSetTimeout = setTimeout;
    window.setTimeout = (callback) => timerCallbacks.push(callback);
    action();
    window.setTimeout = realSetTimeout;
  };
  fake.advanceClock = async () => {
    now += 2000;
    for (const callback of timerCallbacks.splice(0)) await callback();
    return fake.calls.splice(0);
  };
  // Waits for the event, which comes after the promise.
  const changeFullScreen = async (action) => {
    const { promise, resolve } = Promise.withResolvers();
    document.addEventListener("fullscreenchange", resolve, { once: true });
    await Promise.all([action(), promise]);
  };
  fake.exitFullScreen = () => changeFullScreen(() => document.exitFullscreen());
  const { requestFullscreen } = Element.prototype;
  Element.prototype.requestFullscreen = function (options) {
    fake.calls.push(`full screen, ${options.navigationUI}`);
    return changeFullScreen(() => requestFullscreen.call(this, options));
  };
  ScreenOrientation.prototype.lock = async (type) => {
    if (!document.fullscreenElement) throw new DOMException("Not in full screen", "SecurityError");
    fake.calls.push(type);
  };
  if (!hasTouch) window.matchMedia = (query) => ({ matches: query === "(pointer: fine)" });
  if (!hasLock) delete ScreenOrientation.prototype.lock;
  if (!hasFullScreen) delete Document.prototype.fullscreenEnabled;
}

const ENTRY_CALLS = ["full screen, hide", "landscape"];

function useScreen(options, runTest) {
  return browser.usePage({ setUp: installFakeScreen, setUpArgument: options }, runTest);
}

// Playwright's `evaluate` counts as a user gesture.

/** Reports a tap, then the player's state after it, and returns the calls that follow. */
function tapScreen(page, { isPlaying }) {
  return page.evaluate((value) => {
    const { screen } = window.devices;
    window.fake.captureTimers(() => {
      screen.unlock();
      if (value !== screen.isPlaying) screen.setWakeLock(value);
    });
    if (window.fake.calls.length) throw new Error("the page was resized during the tap");
    return window.fake.advanceClock();
  }, isPlaying);
}

test("a story enters full screen and locks landscape, and the shelf does not", () =>
  useScreen({}, async (page) => {
    assert.deepEqual(await tapScreen(page, { isPlaying: false }), []);
    assert.deepEqual(await tapScreen(page, { isPlaying: true }), ENTRY_CALLS);
    assert.deepEqual(await tapScreen(page, { isPlaying: true }), []);
    const diagnostics = await page.evaluate(() => window.devices.screen.getDiagnostics());
    assert.deepEqual(
      [diagnostics["full screen"], diagnostics["full screen error"]],
      [true, "none"],
    );
  }));

test("after a slow permission prompt, full screen waits for the next tap", () =>
  useScreen({}, async (page) => {
    const setActivation = (isActive) =>
      page.evaluate((value) => {
        const options = { value, configurable: true };
        Object.defineProperty(navigator.userActivation, "isActive", options);
      }, isActive);
    await setActivation(false);
    assert.deepEqual(await tapScreen(page, { isPlaying: true }), []);
    await setActivation(true);
    assert.deepEqual(await tapScreen(page, { isPlaying: true }), ENTRY_CALLS);
  }));

test("full screen stays off once the user has left it", () =>
  useScreen({}, async (page) => {
    await tapScreen(page, { isPlaying: true });
    await page.evaluate(async () => {
      await window.fake.exitFullScreen();
      await window.fake.advanceClock();
      window.fake.captureTimers(() => [true, false].forEach(window.setHidden));
    });
    for (const isPlaying of [true, false, true])
      assert.deepEqual(await tapScreen(page, { isPlaying }), []);
  }));

test("full screen returns after an app switch, whichever event comes first", () =>
  useScreen({}, async (page) => {
    await tapScreen(page, { isPlaying: true });
    for (const exitIndex of [0, 1, 2]) {
      await page.evaluate(async (index) => {
        const steps = [true, false].map(
          (isHidden) => () => window.fake.captureTimers(() => window.setHidden(isHidden)),
        );
        for (const step of steps.toSpliced(index, 0, window.fake.exitFullScreen)) await step();
      }, exitIndex);
      assert.deepEqual(await tapScreen(page, { isPlaying: true }), ENTRY_CALLS);
    }
  }));

test("a dialog's file picker suspends full screen until the dialog closes", () =>
  useScreen({}, async (page) => {
    await tapScreen(page, { isPlaying: true });
    await page.evaluate(() => {
      document.querySelector("dialog").showModal();
      return window.fake.exitFullScreen();
    });
    assert.deepEqual(await tapScreen(page, { isPlaying: true }), []);
    await page.evaluate(() => document.querySelector("dialog").close());
    assert.deepEqual(await tapScreen(page, { isPlaying: true }), ENTRY_CALLS);
  }));

for (const [name, options] of [
  ["an iPhone", { hasLock: false, hasFullScreen: false }],
  ["an iPad", { hasLock: false }],
  ["a computer with a mouse", { hasTouch: false }],
]) {
  test(`full screen is not requested on ${name}`, () =>
    useScreen(options, async (page) =>
      assert.deepEqual(await tapScreen(page, { isPlaying: true }), []),
    ));
}
