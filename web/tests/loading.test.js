// Tests of the first visit: the loading shelf, what is downloaded when, and recovery from failures.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readManifest, useControlledHost } from "./controlled-host.js";
import {
  collectBabbleWarnings,
  findStory,
  installManualTimers,
  observeRecordings,
  waitForLaterRecording,
} from "./download-helpers.js";
import {
  BOOK_POSITIONS,
  DRAWER_HANDLE,
  PHONE_LANDSCAPE,
  PHONE_PORTRAIT,
  SCREEN_CENTRE,
  SHELF_BUTTON,
} from "./layout.js";
import { waitUntil } from "./phone.js";

const PLAYER = /assets\/player-/;
/** Two centimetres on a phone is about 115 CSS pixels. */
const MIN_BOOK_WIDTH = 115;

/** Runs in the page. A line's wait for its recording advances only by `window.pendingMs`. */
function controlPageClock() {
  const requestRecording = window.picnicRequestRecording;
  Object.assign(window, { pendingMs: 0, pageTime: 0 });
  window.picnicRequestRecording = (path) => {
    const frameMs = Math.min(window.pendingMs, 250);
    window.pendingMs -= frameMs;
    window.pageTime += frameMs;
    performance.now = () => window.pageTime;
    window.isAwaitingRecording = requestRecording(path);
    delete performance.now;
    return window.isAwaitingRecording;
  };
}

/** Opens the site without waiting for the player, and returns the titles on the loading shelf. */
async function openLoadingShelf({ page, site }, query = "") {
  await page.goto(`${site.origin}/?seed=1&quality=high${query}`);
  await page.locator(".book").first().waitFor();
  return page.locator(".book").allInnerTexts();
}

function matchLaterRecordings(storyName) {
  return new RegExp(findStory(storyName).recordingPaths.slice(1).join("|"));
}

test("the loading shelf has large books, or only the linked story's", () =>
  useControlledHost({ viewport: PHONE_LANDSCAPE }, async (phone, host) => {
    host.hold(PLAYER);
    const allTitles = ["The Two Bears", "The Domino Show", "The Honey Heist", "The Stuck Kite"];
    for (const [name, viewport, query, expectedTitles] of [
      ["sideways", PHONE_LANDSCAPE, "", allTitles],
      ["upright", PHONE_PORTRAIT, "&story=unknown", allTitles],
      ["linked", PHONE_LANDSCAPE, "&story=stuck%2Dkite", ["The Stuck Kite"]],
    ]) {
      await phone.page.setViewportSize(viewport);
      assert.deepEqual(await openLoadingShelf(phone, query), expectedTitles);
      for (const book of await phone.page.locator(".book").all()) {
        const { x, y, width, height } = await book.boundingBox();
        assert.ok(width >= MIN_BOOK_WIDTH, `a book is ${width} px wide`);
        assert.ok(x >= 0 && y >= 0 && x + width <= viewport.width && y + height <= viewport.height);
      }
      await phone.waitForCondition(
        "progress",
        () => document.querySelector("progress").value > 0.3,
      );
      await phone.takeScreenshot(`loading-shelf-${name}`);
    }
  }));

test("a tap during loading opens that story, and the others are downloaded after its first line", () =>
  useControlledHost({}, async (phone, host) => {
    const babbleWarnings = collectBabbleWarnings(phone);
    const releasePlayer = host.hold(PLAYER);
    await openLoadingShelf(phone);
    await phone.touch(BOOK_POSITIONS[2]);
    await phone.waitForCondition(
      "the camera and the sound",
      () => window.observed.tracks.length && [...window.observed.audioContexts].length,
    );
    await phone.touch(BOOK_POSITIONS[0]);
    await waitUntil("the mat", () => host.listRequestedAssets().includes("meadow"));
    await phone.takeScreenshot("loading-shelf-tapped");

    // The story starts although no other can be downloaded.
    const releaseOthers = host.hold(/dominoes-story|stuck-kite-story/);
    assert.ok(
      !host.listRequestedAssets().some((label) => /(dominoes|kite)-(story|voices)/.test(label)),
    );
    releasePlayer();
    await phone.waitForLine("And I'm Pip");
    await phone.waitForCondition("sound", () => window.observed.peakAmplitude > 0.05);
    releaseOthers();
    await phone.waitForCondition(
      "the offline copy",
      () => document.body.dataset.offline === "ready",
    );

    // The stories arrived in the order heist, bears, dominoes, kite.
    for (const point of [DRAWER_HANDLE, SHELF_BUTTON]) {
      await phone.touch(point);
      await phone.advanceClock(1);
    }
    await phone.takeScreenshot("shelf-with-later-stories");
    await phone.touch(BOOK_POSITIONS[1]);
    await phone.waitForLine("Welcome to the Domino Show");
    assert.deepEqual(babbleWarnings, []);
  }));

test("a linked story downloads only its own files, and then recognises another story's mat", () =>
  useControlledHost({ initScripts: [installManualTimers] }, async (phone, host) => {
    await phone.load({ story: "stuck-kite" });
    await phone.advanceClock(5);
    const storyAssets = host
      .listRequestedAssets()
      .filter((label) => !/player|tracker|mixer/.test(label));
    assert.deepEqual(storyAssets, [
      "hilltop",
      "stuck-kite-cover",
      "stuck-kite-story",
      "stuck-kite-voices",
    ]);
    // The camera shows the bears' mat.
    await phone.touch(SCREEN_CENTRE);
    await phone.waitForLine("I'm Juno");
    assert.ok(host.listRequestedAssets().includes("meadow"));
  }));

test("a line waits for its recording, and is babble only after the time limit", () =>
  useControlledHost(
    { camera: "missing", initScripts: [installManualTimers] },
    async (phone, host) => {
      const babbleWarnings = collectBabbleWarnings(phone);
      const releaseRecordings = host.hold(matchLaterRecordings("stuck-kite"));
      await phone.load({ story: "stuck-kite" });
      await phone.page.evaluate(controlPageClock);
      await phone.touch(SCREEN_CENTRE);
      const waitForPause = () =>
        phone.fastForward(() =>
          phone.waitForCondition("a late recording", () => window.isAwaitingRecording),
        );
      await waitForPause();
      const lines = await phone.getLines();
      await phone.advanceClock(20);
      assert.deepEqual(await phone.getLines(), lines);
      assert.deepEqual(babbleWarnings, []);

      await phone.page.evaluate(() => (window.pendingMs = 5000));
      await waitUntil("babble", () => babbleWarnings.length);
      await waitForPause();
      const [babbleCount, lineCount] = [babbleWarnings.length, (await phone.getLines()).length];
      releaseRecordings();
      await phone.fastForward(() =>
        waitUntil("another line", async () => (await phone.getLines()).length > lineCount),
      );
      assert.equal(babbleWarnings.length, babbleCount);
    },
  ));

test("a resumed line has the whole connection, and waits while its recording is arriving", () =>
  useControlledHost({ camera: "missing" }, async (phone, host) => {
    const { page } = phone;
    await phone.load({ story: "stuck-kite" });
    await observeRecordings(phone);
    await phone.touch(SCREEN_CENTRE);
    await waitForLaterRecording(phone, "stuck-kite");
    await phone.setHidden(true);
    host.overrides.set("blank.html", '<link rel="icon" href="icon-192.png">');
    await page.goto(`${phone.site.origin}/blank.html`);
    await page.evaluate(() => caches.delete("picnic / files"));

    const transfers = [];
    const endRule = host.addRule(matchLaterRecordings("stuck-kite"), (response, body) =>
      transfers.push({ response, body }),
    );
    const babbleWarnings = collectBabbleWarnings(phone);
    await page.addInitScript(
      `addEventListener("DOMContentLoaded", () => new MutationObserver((_, observer) => {
        if (window.picnicRequestRecording) observer.disconnect(), (${controlPageClock})();
      }).observe(document.querySelector("progress"), { attributes: true }))`,
    );
    await phone.load({ story: "stuck-kite" });
    await phone.touch(SCREEN_CENTRE);
    await phone.waitForCondition("the resumed line", () => window.isAwaitingRecording);
    await waitUntil("its request", () => transfers.length);
    host.requestedPaths.length = 0;

    // Each of four parts arrives after 2 s, so the wait exceeds the timeout for a stall.
    const [{ response, body }] = transfers;
    const partSize = Math.ceil(body.length / 4);
    for (let offset = 0; offset < body.length; offset += partSize) {
      await page.evaluate(() => (window.pendingMs = 2000));
      await phone.waitForCondition("2 s of waiting", () => window.pendingMs === 0);
      assert.ok(await page.evaluate(() => window.isAwaitingRecording));
      assert.deepEqual(host.listRequestedAssets(), []);
      response.write(body.subarray(offset, offset + partSize));
    }
    endRule();
    response.end();
    await phone.waitForCondition("the recording", () => !window.isAwaitingRecording);
    await phone.advanceClock(1);
    assert.deepEqual(babbleWarnings, []);
  }));

test("a failed or stalled download is retried when the page is online or visible again", () =>
  useControlledHost(
    { camera: "missing", initScripts: [installManualTimers] },
    async (phone, host) => {
      const { recordingPaths } = readManifest("site").stories.at(-1);
      const pattern = new RegExp(recordingPaths[1]);
      let failureCount = 0;
      phone.page.on("console", (item) => (failureCount += pattern.test(item.text())));
      const endFailure = host.fail(pattern);
      await phone.load({ story: "stuck-kite" });
      await phone.touch(SCREEN_CENTRE);
      await waitUntil("the failure", () => failureCount);

      endFailure();
      const releaseRecordings = host.hold(pattern);
      const countRequests = () => host.requestedPaths.filter((item) => pattern.test(item)).length;
      const requestCount = countRequests();
      await phone.page.evaluate(() => dispatchEvent(new Event("online")));
      await waitUntil("the retry", () => countRequests() > requestCount);

      const stallWarning = phone.page.waitForEvent(
        "console",
        (item) => pattern.test(item.text()) && /no data for/.test(item.text()),
      );
      await phone.page.evaluate(() => window.runTimers(20_000));
      await stallWarning;
      releaseRecordings();
      await phone.setHidden(false);
      await phone.waitForCondition(
        "all the recordings",
        async (paths) =>
          (await Promise.all(paths.map((item) => caches.match(item)))).every(Boolean),
        recordingPaths,
      );
    },
  ));

test("a page whose player failed to download starts when it is online again", () =>
  useControlledHost({ camera: "missing" }, async (phone, host) => {
    const endFailure = host.fail(PLAYER);
    await phone.page.goto(phone.site.origin);
    await phone.page.getByText("check the connection").waitFor();
    await phone.takeScreenshot("loading-failed");
    endFailure();
    await phone.waitForReload(() => phone.page.evaluate(() => dispatchEvent(new Event("online"))));
  }));

test("a context that is lost while the page is visible reloads it, but not twice in a minute", () =>
  useControlledHost({ camera: "missing" }, async (phone) => {
    await phone.page.addInitScript(() => (Date.now = () => 1e12));
    const loseContext = () =>
      phone.page.evaluate(() =>
        document
          .querySelector("#stage")
          .getContext("webgl2")
          .getExtension("WEBGL_lose_context")
          .loseContext(),
      );
    await phone.load({ story: "bears" });
    await Promise.all([phone.page.waitForEvent("load"), loseContext()]);
    // The player may report the loss too.
    phone.errors.length = 0;
    await phone.waitForPlayer();
    await loseContext();
    await phone.page.getByText("cannot draw its pictures").waitFor();
    await phone.page.goto("about:blank");
    phone.errors.length = 0;
  }));

test("a browser that creates no context is reloaded once, and is not called too old", () => {
  const refuseContexts = () => {
    sessionStorage.loadCount = Number(sessionStorage.loadCount ?? 0) + 1;
    Date.now = () => 1e12;
    HTMLCanvasElement.prototype.getContext = () => null;
  };
  return useControlledHost({}, async ({ page, site }) => {
    await page.addInitScript(refuseContexts);
    await page.goto(site.origin, { waitUntil: "commit" });
    await page.getByText("cannot draw its pictures").waitFor();
    assert.equal(await page.evaluate(() => sessionStorage.loadCount), "2");
  });
});
