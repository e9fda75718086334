// Tests of browser storage: data from an earlier release, concurrent tabs, reloads and crashes.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { BOOK_POSITIONS, TestPhone, LANDSCAPE, waitUntil } from "./phone.js";

const FIXTURES = "../tests/fixtures/v1";
const MIDDLE_CHOICE = [LANDSCAPE.width / 2, LANDSCAPE.height - 56];
const NIGHT_SKY = [44, 52, 108];
const KITE_BOOK = BOOK_POSITIONS[3];
const FIRST_OF_FIVE_BOOKS = [100, 185];

/** Fills the storage of the site's origin, from a page that runs none of its code. */
async function seedStorage({ page, site }, { localStorage, indexedDB = [] }) {
  const body = '<link rel="icon" href="icon-192.png">';
  await page.route("**/blank", (route) => route.fulfill({ body, contentType: "text/html" }));
  await page.goto(`${site.origin}/blank`);
  await page.evaluate(
    async ([items, records]) => {
      Object.assign(window.localStorage, items);
      for (const { database, version, store, key, name, base64 } of records) {
        const request = window.indexedDB.open(database, version);
        request.onupgradeneeded = () => request.result.createObjectStore(store);
        await new Promise((resolve) => (request.onsuccess = resolve));
        const transaction = request.result.transaction(store, "readwrite");
        transaction.objectStore(store).put({ name, bytes: Uint8Array.fromBase64(base64) }, key);
        await new Promise((resolve) => (transaction.oncomplete = resolve));
      }
    },
    [localStorage, indexedDB],
  );
}

function seedSettings(phone, fields) {
  return seedStorage(phone, { localStorage: { "picnic/settings.ron": `(version: 1, ${fields})` } });
}

function parseTicks(save) {
  return Number(save?.match(/ticks:(\d+)/)[1] ?? 0);
}

test("the first release's pack, save, settings and log load without loss", () =>
  TestPhone.use({ camera: "missing" }, async (phone) => {
    const releaseStorage = JSON.parse(fs.readFileSync(`${FIXTURES}/browser.json`, "utf8"));
    await seedStorage(phone, releaseStorage);
    await phone.load();
    await phone.page.evaluate(() => window.picnicShowPackDialog());
    await phone.page.locator("#pack-list").getByText("The Stuck Kite").waitFor();
    // The stored settings select Spanish.
    await phone.page.getByRole("button", { name: "Cerrar" }).tap();

    await phone.touch(FIRST_OF_FIVE_BOOKS);
    await phone.waitForLine("? The pictures are");
    assert.ok(!(await phone.getLines()).some((line) => line.includes("I'm Juno")), "it resumes");
    const oldRows = releaseStorage.localStorage["picnic/log.ron"].replace(/\]\)$/, "");
    await waitUntil(
      "a start is logged",
      async () => (await phone.readFile("log.ron")).length > oldRows.length + 2,
    );
    assert.ok((await phone.readFile("log.ron")).startsWith(oldRows));
    for (const name of ["settings.ron", "episodes.ron"])
      assert.equal(await phone.readFile(name), releaseStorage.localStorage[`picnic/${name}`]);
    const keys = await phone.page.evaluate(() => Object.keys(localStorage));
    assert.deepEqual(
      keys.filter((key) => key.includes(".unread")),
      [],
    );
  }));

test("two tabs add to one log, and storage is asked to persist", () =>
  TestPhone.use({ camera: "missing" }, async (first) => {
    await first.page.addInitScript(() => {
      const { persist } = StorageManager.prototype;
      StorageManager.prototype.persist = function () {
        window.hasAskedToPersist = true;
        return persist.call(this);
      };
    });
    await seedSettings(first, "logs: true");
    await first.load();
    const second = await first.openTab();
    await second.touch(BOOK_POSITIONS[0]);
    await second.waitForLine("And I'm Pip");
    await waitUntil("the second tab logs", () => second.readFile("log.ron"));
    assert.deepEqual(second.errors, []);
    await second.page.close();

    await first.touch(KITE_BOOK);
    await first.waitForLine("I'm Juno");
    const log = await waitUntil("the first tab logs", async () => {
      const text = await first.readFile("log.ron");
      return text.includes("The Stuck Kite") && text;
    });
    assert.match(
      log,
      /"The Two Bears",\(seconds:0.0,event:start.*"The Stuck Kite",\(seconds:0.0,event:start/,
    );
    assert.ok(await first.page.evaluate(() => window.hasAskedToPersist));
  }));

test("the play-time limit persists across a reload", () =>
  TestPhone.use({ camera: "missing" }, async (phone) => {
    await seedSettings(phone, "minutes: 1");
    await phone.load();
    await phone.touch(KITE_BOOK);
    await phone.fastForward(() =>
      waitUntil("night falls", async () =>
        (await phone.readFile("play-time.ron"))?.includes("is_over:true"),
      ),
    );
    await phone.page.reload();
    await waitUntil("the night sky is drawn", async () => {
      const { data, width } = await phone.takeScreenshot("night-after-reload");
      const pixel = data.subarray(4 * (width * 200 + 5));
      return NIGHT_SKY.every((channel, index) => Math.abs(pixel[index] - channel) < 8);
    });
    assert.deepEqual(await phone.getLines(), []);
  }));

test("a killed browser, whose localStorage lags, loses three seconds of story at most", (t) =>
  TestPhone.use({ camera: "missing" }, async (phone) => {
    const SAVE = "stuck-kite.save.ron";
    await phone.load();
    await phone.touch(KITE_BOOK);
    await phone.waitForLine("with the trumpet?");
    await phone.touch(MIDDLE_CHOICE);
    await phone.waitForLine("Juno: I'll climb");
    const savedTicks = parseTicks(await phone.readFile(SAVE));

    const restartedPhone = await phone.crashAndRestart();
    await restartedPhone.page.addInitScript(
      (key) => (window.laggingSave = localStorage[key]),
      `picnic//${SAVE}`,
    );
    await restartedPhone.load();
    const laggingTicks = parseTicks(await restartedPhone.page.evaluate(() => window.laggingSave));
    const restoredTicks = parseTicks(await restartedPhone.readFile(SAVE));
    t.diagnostic(
      `ticks: ${savedTicks} saved, ${laggingTicks} in localStorage, ${restoredTicks} restored`,
    );
    assert.ok(savedTicks > 300 && restoredTicks >= savedTicks - 90);
  }));
