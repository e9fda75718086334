// Tests of the offline copy: every story with its recordings, failures, metering and the status.

import assert from "node:assert/strict";
import { hash } from "node:crypto";
import fs from "node:fs";
import { test } from "node:test";
import { readManifest, useControlledHost } from "./controlled-host.js";
import {
  collectBabbleWarnings,
  findStory,
  installManualTimers,
  observeRecordings,
  waitForLaterRecording,
} from "./download-helpers.js";
import { BOOK_POSITIONS, PHONE_LANDSCAPE, PHONE_PORTRAIT, SCREEN_CENTRE } from "./layout.js";
import { waitUntil } from "./phone.js";

const [READY, SAVING, ONLINE_ONLY] = [
  "Ready without internet",
  "Saving for offline",
  "Needs the internet",
];
const PORTAL_PAGE = "<!doctype html><title>Log in to use this Wi-Fi</title>";
const PLAYER = /assets\/player-/;

/** Runs in the page. The connection is cellular until `setConnection` changes it. */
function installCellularConnection() {
  const connection = Object.assign(new EventTarget(), { type: "cellular", saveData: false });
  Object.defineProperty(navigator, "connection", { value: connection });
  window.setConnection = (properties) =>
    Object.assign(connection, properties).dispatchEvent(new Event("change"));
}

function waitForStatus(phone, expectedText) {
  const hasText = (text) =>
    document
      .querySelector("#offline-status [role=status]")
      ?.textContent.replace(/\s+/g, " ")
      .trim() === text;
  return phone.waitForCondition(`the status "${expectedText}"`, hasText, expectedText);
}

/** Returns the accessible description of each book on the loading shelf. */
function listBookDescriptions({ page }) {
  return page
    .locator("#books > button")
    .evaluateAll((books) => books.map((book) => book.ariaDescribedByElements[0].textContent));
}

function listCachedPaths({ page }, cacheName = "picnic / files") {
  return page.evaluate(
    async (name) =>
      (await (await caches.open(name)).keys()).map(({ url }) => new URL(url).pathname.slice(1)),
    cacheName,
  );
}

function deleteCachedFile({ page }, path) {
  return page.evaluate(async (url) => (await caches.open("picnic / files")).delete(url), path);
}

function matchLastRecordings(storyName) {
  return new RegExp(findStory(storyName).recordingPaths.at(-1));
}

/** Adds `bytes` to `host` under a name with their hash, and returns that path. */
function addAsset(host, label, bytes) {
  const path = `assets/${label}-${hash("sha256", bytes).slice(0, 12)}.bin`;
  host.overrides.set(path, bytes);
  return path;
}

function publishManifest(host, manifest) {
  const page = fs.readFileSync("site/index.html", "utf8");
  const replace = (_, startTag) => startTag + JSON.stringify(manifest);
  host.overrides.set("index.html", page.replace(/(id="contents"[^>]*>)[^<]*/, replace));
}

/** Asserts that the status is on a phone's screen, and covers nothing on the loading shelf. */
async function assertStatusFits(phone, name) {
  const { page } = phone;
  const originalViewport = page.viewportSize();
  for (const viewport of [PHONE_LANDSCAPE, PHONE_PORTRAIT]) {
    await phone.setViewport(viewport);
    await phone.takeScreenshot(`offline-${name}-${viewport.width}`);
    const status = await page.locator("#offline-status").boundingBox();
    assert.ok(status.x >= 0 && status.x + status.width <= viewport.width);
    for (const element of await page.locator(".book, #logo, #shelf > p").all()) {
      const box = await element.boundingBox();
      const overlaps = (start, size) =>
        box[start] < status[start] + status[size] && status[start] < box[start] + box[size];
      assert.ok(
        !(overlaps("x", "width") && overlaps("y", "height")),
        `the status covers "${await element.innerText()}" at a width of ${viewport.width}`,
      );
    }
  }
  await phone.setViewport(originalViewport);
}

/** Runs in the page. Shows the page's own shelf again, over the player's. */
function showLoadingShelf() {
  document.body.dataset.state = "loading";
}

test("every story is stored from the shelf, and plays with its recordings without the server", () =>
  useControlledHost({ camera: "missing" }, async (phone, host) => {
    const manifest = readManifest("site");
    const matPath = (manifest.stories[1].matPath = addAsset(host, "mat", "a picture"));
    publishManifest(host, manifest);
    const babbleWarnings = collectBabbleWarnings(phone);
    await phone.load();
    await waitForStatus(phone, READY);
    const cachedPaths = await listCachedPaths(phone);
    assert.ok(cachedPaths.includes(matPath));
    assert.ok(!cachedPaths.some((path) => path.endsWith(".pdf")));

    host.stop();
    for (const [index, { name }] of manifest.stories.entries()) {
      await phone.load();
      assert.deepEqual(await listBookDescriptions(phone), [READY, READY, READY, READY]);
      await observeRecordings(phone);
      await phone.touch(BOOK_POSITIONS[index]);
      await phone.advanceClock(35);
      await waitForLaterRecording(phone, name);
      assert.ok(await phone.page.evaluate(() => window.observed.peakAmplitude > 0.05));
      assert.deepEqual(babbleWarnings, []);
    }
  }));

test("a failing file or a wrong body is not cached, costs only its story, and is retried", () =>
  useControlledHost(
    { camera: "missing", initScripts: [installManualTimers] },
    async (phone, host) => {
      const { page } = phone;
      const patterns = [
        ...["dominoes", "honey-heist", "stuck-kite"].map(matchLastRecordings),
        /Fredoka-OFL/,
      ];
      const kiteArchive = fs.readFileSync(`site/${findStory("stuck-kite").recordingPaths.at(-1)}`);
      const endFailures = [
        host.respondWith(patterns[0], 500),
        host.respondWith(patterns[1], 200, PORTAL_PAGE),
        host.respondWith(patterns[2], 200, kiteArchive.subarray(0, 1000)),
        host.respondWith(patterns[3], 200, PORTAL_PAGE),
      ];
      await phone.load();
      await waitForStatus(phone, "Saving paused: 1 of 4");
      const cachedPaths = await listCachedPaths(phone);
      assert.ok(cachedPaths.includes(""), "the page is stored");
      assert.deepEqual(
        patterns.filter((pattern) => cachedPaths.some((path) => pattern.test(path))),
        [],
      );
      assert.deepEqual(await listBookDescriptions(phone), [READY, ...Array(3).fill(ONLINE_ONLY)]);
      await page.evaluate(showLoadingShelf);
      await assertStatusFits(phone, "paused");

      // The first retry is after 5 s, and the next after 10 s.
      endFailures[0]();
      const warning = page.waitForEvent("console", (item) => /copy lacks/.test(item.text()));
      await page.evaluate(() => window.runTimers(5000));
      await warning;
      await waitForStatus(phone, "Saving paused: 2 of 4");
      endFailures.forEach((endFailure) => endFailure());
      const releaseKite = host.hold(patterns[2]);
      await page.evaluate(() => window.runTimers(10_000));
      await waitForStatus(phone, "Saving for offline: 3 of 4");
      assert.deepEqual(await listBookDescriptions(phone), [READY, READY, READY, SAVING]);
      await assertStatusFits(phone, "saving");
      releaseKite();
      await waitForStatus(phone, READY);

      // Offline, a link to a story whose archive is missing leads to the other stories.
      await deleteCachedFile(phone, findStory("bears").archivePath);
      host.stop();
      await phone.load({ story: "bears" });
      assert.notDeepEqual(await listBookDescriptions(phone), [READY]);
      await phone.touch(SCREEN_CENTRE);
      await phone.waitForLine("Get Mabel's key");
    },
  ));

test("a tap on a book that cannot be downloaded leaves the other books", () =>
  useControlledHost({ camera: "missing" }, async (phone, host) => {
    host.fail(/bears-story/);
    const releasePlayer = host.hold(PLAYER);
    await phone.page.goto(`${phone.site.origin}/?seed=1&quality=high`);
    const warning = phone.page.waitForEvent("console", (item) => /bears-story/.test(item.text()));
    await phone.page.locator(".book").first().tap();
    await warning;
    releasePlayer();
    await phone.waitForPlayer();
    await waitForStatus(phone, "Saving paused: 3 of 4");
    await phone.page.getByRole("button", { name: "The Honey Heist" }).press("Enter");
    await phone.waitForLine("Get Mabel's key");
  }));

test("a metered connection stores only the played story, until a parent asks or it is Wi-Fi", () =>
  useControlledHost(
    { camera: "missing", initScripts: [installCellularConnection] },
    async (phone, host) => {
      const { page } = phone;
      await phone.load({ story: "stuck-kite" });
      await phone.touch(SCREEN_CENTRE);
      await phone.waitForCondition("one story", () => document.body.dataset.offline === "partial");
      await phone.waitForCondition("the size", () =>
        /MB/.test(document.querySelector("#offline-status button").textContent),
      );
      assert.deepEqual(
        host.listRequestedAssets().filter((label) => /-(story|voices)$/.test(label)),
        ["stuck-kite-story", "stuck-kite-voices"],
      );
      assert.ok(!(await page.locator("#offline-status").isVisible()), "it is hidden in a story");

      await phone.load();
      await waitForStatus(phone, "Waiting for Wi-Fi");
      assert.deepEqual(await listBookDescriptions(phone), [...Array(3).fill(ONLINE_ONLY), READY]);
      await page.evaluate(showLoadingShelf);
      const cachedPaths = await listCachedPaths(phone);
      const byteCount = readManifest("site")
        .stories.flatMap((story) => story.recordingPaths)
        .filter((path) => !cachedPaths.includes(path))
        .reduce((sum, path) => sum + fs.statSync(`site/${path}`).size, 0);
      const button = page.getByRole("button", { name: /^Download all \(\d+\sMB\)$/ });
      const megabytes = Number((await button.innerText()).match(/\d+/)[0]);
      assert.ok(Math.abs(megabytes - byteCount / 1e6) < 1.5, `${megabytes} MB for ${byteCount}`);
      await assertStatusFits(phone, "metered");

      // Wi-Fi starts the rest, and Data Saver stops it after the current file.
      const releaseBears = host.hold(matchLastRecordings("bears"));
      await page.evaluate(() => window.setConnection({ type: "wifi" }));
      await waitUntil("the bears' recordings", () =>
        host.requestedPaths.some((path) => matchLastRecordings("bears").test(path)),
      );
      await page.evaluate(() => window.setConnection({ saveData: true }));
      releaseBears();
      await waitForStatus(phone, "Waiting for Wi-Fi");
      assert.deepEqual(await listBookDescriptions(phone), [READY, ONLINE_ONLY, ONLINE_ONLY, READY]);
      await button.tap();
      await waitForStatus(phone, READY);
      assert.ok(await button.isHidden());
    },
  ));

test("a linked story's idle shelf stores the copy, and an update waits for every ready story", () =>
  useControlledHost(
    { camera: "missing", initScripts: [installManualTimers] },
    async (phone, host) => {
      const { page } = phone;
      await phone.load({ story: "bears" });
      await page.evaluate(() => window.runTimers(15_000));
      await waitForStatus(phone, READY);

      const manifest = readManifest("site");
      const newPath = addAsset(host, "dominoes-voices", "[]\n");
      const [oldPath] = manifest.stories[1].recordingPaths.splice(-1, 1, newPath);
      publishManifest(host, manifest);
      const hasNewPage = () =>
        page.evaluate(
          async (path) => (await (await caches.match("/")).text()).includes(path),
          newPath,
        );
      const endFailure = host.respondWith(new RegExp(newPath), 410);
      const warning = page.waitForEvent("console", (item) => /copy lacks/.test(item.text()));
      await phone.load();
      await warning;
      await waitForStatus(phone, READY);
      assert.ok(!(await hasNewPage()) && (await listCachedPaths(phone)).includes(oldPath));

      // A complete copy defers its update on a metered connection.
      endFailure();
      await page.addInitScript(installCellularConnection);
      await phone.load();
      await page.evaluate(showLoadingShelf);
      const button = page.getByRole("button", { name: /^Update \(1\sMB\)$/ });
      await button.waitFor();
      await assertStatusFits(phone, "update");
      assert.ok(!(await hasNewPage()));
      await button.tap();
      await waitUntil("the new page", hasNewPage);
      await waitForStatus(phone, READY);
    },
  ));

test("full storage is shown, keeps the stories that fit, and is tried again", () =>
  useControlledHost({ camera: "missing" }, async (phone) => {
    const { origin } = phone.site;
    const moduleByteCount = Object.values(readManifest("site").modules).reduce(
      (sum, module) => sum + module.byteCount,
      0,
    );
    const quotaSize = moduleByteCount + 6e6;
    await phone.devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize });
    await phone.load();
    await waitForStatus(phone, "Storage is full: 1 of 4 saved");
    await phone.page.evaluate(showLoadingShelf);
    await assertStatusFits(phone, "full");
    await phone.devtools.send("Storage.overrideQuotaForOrigin", { origin });
    await phone.setHidden(false);
    await waitForStatus(phone, READY);
  }));

test("sites at a host's root and under a path neither serve nor delete each other's files", () =>
  useControlledHost({ camera: "missing" }, async (phone, host) => {
    const { page, site } = phone;
    const openSite = async (sitePath) => {
      await page.goto(`${site.origin}/${sitePath}?seed=1&quality=high`);
      await waitForStatus(phone, READY);
    };
    const fetchText = (path) => page.evaluate(async (url) => (await fetch(url)).text(), path);
    await openSite("");
    const rootPaths = await listCachedPaths(phone);

    // The root's service worker handles the first request for the other site.
    const html = fs.readFileSync("site/index.html", "utf8");
    host.overrides.set("index.html", html.replace("<title>Picnic", "<title>Other"));
    await openSite("site-a/");
    assert.equal(await page.title(), "Other");
    assert.deepEqual(await listCachedPaths(phone), rootPaths);
    const otherPaths = await listCachedPaths(phone, "picnic /site-a/ files");
    assert.deepEqual(otherPaths.toSorted(), rootPaths.map((path) => `site-a/${path}`).sort());

    await page.evaluate(async () => {
      await (await caches.open("picnic / files")).put("/note.txt", new Response("cached"));
      await (await caches.open("another app")).put("/site-b/note.txt", new Response("cached"));
    });
    host.overrides.set("note.txt", "published");
    assert.equal(await fetchText("/note.txt"), "published");

    // The root site now updates, and deletes the files that it does not use.
    await openSite("");
    assert.equal(await fetchText("/site-b/note.txt"), "published");
    await waitUntil(
      "the deletion",
      async () => !(await listCachedPaths(phone)).includes("note.txt"),
    );
    assert.deepEqual(await listCachedPaths(phone, "picnic /site-a/ files"), otherPaths);
    assert.deepEqual(await listCachedPaths(phone, "another app"), ["site-b/note.txt"]);
    host.stop();
    await openSite("site-a/");
    await phone.waitForPlayer();
  }));
