// Helpers for the tests of downloads and of the offline copy.

import fs from "node:fs";
import { decodeArchive } from "../src/archive.ts";
import { readManifest } from "./controlled-host.js";

/** Runs in the page. Holds back the timers of a second or more, until the test runs them. */
export function installManualTimers() {
  const [{ setTimeout: setRealTimeout, clearTimeout: clearRealTimeout }, timers] = [
    window,
    new Map(),
  ];
  window.setTimeout = (callback, delayMs, ...args) => {
    if (!(delayMs >= 1000)) return setRealTimeout(callback, delayMs, ...args);
    const id = setRealTimeout(() => {});
    timers.set(id, { callback, delayMs });
    return id;
  };
  window.clearTimeout = (id) => timers.delete(id) || clearRealTimeout(id);
  window.runTimers = (delayMs) =>
    timers.forEach(
      (timer, id) => timer.delayMs === delayMs && timers.delete(id) && timer.callback(),
    );
}

/** Returns the growing list of the player's warnings that a line has no recording. */
export function collectBabbleWarnings(phone) {
  const warnings = [];
  phone.page.on(
    "console",
    (item) => /babble is used/.test(item.text()) && warnings.push(item.text()),
  );
  return warnings;
}

export function findStory(name) {
  return readManifest("site").stories.find((story) => story.name === name);
}

/** Records in `window.requestedRecordings` the recordings that the running player asks for. */
export function observeRecordings({ page }) {
  return page.evaluate(() => {
    const requestRecording = window.picnicRequestRecording;
    window.requestedRecordings = new Map();
    window.picnicRequestRecording = (path) => {
      const isPending = requestRecording(path);
      window.requestedRecordings.set(path, isPending);
      return isPending;
    };
  });
}

/** Waits until the player starts a line that is not among the opening lines of the story `name`. */
export function waitForLaterRecording(phone, name) {
  const openingArchive = fs.readFileSync(`site/${findStory(name).recordingPaths[0]}`);
  const openingPaths = decodeArchive(openingArchive).map(([path]) => path);
  const hasStarted = ([name, openingPaths]) =>
    [...window.requestedRecordings].some(
      ([path, isPending]) =>
        !isPending && path.startsWith(`stories/${name}/`) && !openingPaths.includes(path),
    );
  return phone.fastForward(() =>
    phone.waitForCondition(`a later line of ${name}`, hasStarted, [name, openingPaths]),
  );
}
