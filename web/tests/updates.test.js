// Tests of return visits: the stored build, its updates, and what earlier releases stored.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { readManifest, useControlledHost } from "./controlled-host.js";
import { SCREEN_CENTRE } from "./layout.js";
import { waitUntil } from "./phone.js";

const BLANK_PAGE = '<link rel="icon" href="icon-192.png">';
/** The earlier releases' service worker preferred the network's page, and any cache's files. */
const EARLIER_WORKER = `
  oninstall = () => skipWaiting();
  onactivate = (event) => event.waitUntil(clients.claim());
  onfetch = (event) => {
    const { request } = event;
    if (request.mode === "navigate")
      event.respondWith(fetch(request).catch(() => caches.match(registration.scope)));
    else if (request.cache !== "no-store")
      event.respondWith(caches.match(request).then((cached) => cached ?? fetch(request)));
  };`;

function waitForOfflineCopy(phone) {
  return phone.waitForCondition(
    "the offline copy",
    () => document.body.dataset.offline === "ready",
  );
}

/** Publishes a build in which only the heist's archive has changed, and returns its new path. */
function publishBuild(host, name) {
  const { archivePath } = readManifest("site").stories[2];
  const newPath = archivePath.replace(/\w+\.bin$/, `${name}.bin`);
  const page = fs.readFileSync("site/index.html", "utf8").replaceAll(archivePath, newPath);
  host.overrides.set("index.html", page.replace("<title>Picnic", `<title>${name}`));
  host.overrides.set(newPath, fs.readFileSync(`site/${archivePath}`));
  return newPath;
}

function isCached({ page }, path) {
  return page.evaluate(async (value) => !!(await caches.match(value)), path);
}

function waitForStoredPage(phone, title) {
  const hasTitle = async (value) =>
    (await (await caches.match("/"))?.text())?.includes(`<title>${value}`);
  return phone.waitForCondition(`the stored page ${title}`, hasTitle, title);
}

test("a return visit starts from the stored build, and switches after a complete update", () =>
  useControlledHost({ camera: "missing" }, async (phone, host) => {
    await phone.load();
    await waitForOfflineCopy(phone);

    const secondPath = publishBuild(host, "second");
    const releaseHost = host.hold(/./);
    host.requestedPaths.length = 0;
    await phone.load();
    assert.equal(await phone.page.title(), "Picnic");
    releaseHost();
    await waitForStoredPage(phone, "second");
    assert.deepEqual(
      host.requestedPaths.filter((item) => /assets|builds/.test(item)),
      [`/${secondPath}`],
    );

    const thirdPath = publishBuild(host, "third");
    const endFailure = host.fail(new RegExp(thirdPath));
    for (let visit = 0; visit < 2; visit++) {
      const warning = phone.page.waitForEvent("console", (item) => item.text().includes(thirdPath));
      await phone.load();
      assert.equal(await phone.page.title(), "second");
      await warning;
    }
    endFailure();
    await waitForStoredPage(phone, "third");
    const { archivePath } = readManifest("site").stories[2];
    await waitUntil(
      "the first build's file is deleted",
      async () => !(await isCached(phone, archivePath)),
    );
    assert.ok(await isCached(phone, secondPath), "the running build's file is kept");
  }));

test("an earlier release's stored build works offline until the new one has replaced it", () =>
  useControlledHost({ camera: "missing" }, async (phone, host) => {
    const { page, site } = phone;
    host.overrides
      .set("index.html", `${BLANK_PAGE}<title>earlier</title>`)
      .set("offline.js", EARLIER_WORKER);
    await page.goto(site.origin);
    await page.evaluate(async () => {
      await (await caches.open("picnic / /builds/earlier/")).addAll(["/", "/icon-192.png"]);
      await caches.open("picnic /site-other/ files");
      await navigator.serviceWorker.register("offline.js");
      await navigator.serviceWorker.ready;
    });

    // The browser installs the new worker before the new build has been stored.
    host.overrides.clear();
    await page.evaluate(async () => {
      const change = new Promise(
        (resolve) => (navigator.serviceWorker.oncontrollerchange = resolve),
      );
      await (await navigator.serviceWorker.ready).update();
      await change;
    });
    const endFailure = host.fail(/./);
    await page.reload();
    assert.equal(await page.title(), "earlier");

    endFailure();
    await phone.load();
    await waitForOfflineCopy(phone);
    const cacheNames = await page.evaluate(() => caches.keys());
    assert.deepEqual(cacheNames.sort(), ["picnic / files", "picnic /site-other/ files"]);
    host.fail(/./);
    await phone.load({ story: "honey-heist" });
    await phone.touch(SCREEN_CENTRE);
    await phone.waitForLine("Get Mabel's key");
  }));

test("two sites on one host both resume an earlier release's save, and then keep their own", () =>
  useControlledHost({ camera: "missing" }, async (phone) => {
    const { page, site } = phone;
    const SAVE = "stuck-kite.save.ron";
    const playKite = async (sitePath, expectedLine) => {
      await page.goto(`${site.origin}/${sitePath}?story=stuck-kite&seed=1&quality=high`);
      await phone.waitForPlayer();
      await phone.touch(SCREEN_CENTRE);
      await phone.waitForLine(expectedLine);
      await phone.advanceClock(2);
      return (await phone.getLines()).join("\n");
    };

    assert.match(await playKite("", "And I'm Puddle"), /I'm Juno/);
    await page.goto(`${site.origin}/site-a/?story=stuck-kite`);
    const sharedSave = await phone.readFile(SAVE);
    // The earlier release stored it under the bare name.
    await page.evaluate(
      ([key, text]) => localStorage.setItem(key, text),
      [`picnic/${SAVE}`, sharedSave],
    );

    assert.doesNotMatch(await playKite("site-a/", "with the trumpet?"), /I'm Juno/);
    const firstSave = await phone.readFile(`site-a/${SAVE}`);
    assert.ok(firstSave && firstSave !== sharedSave);
    assert.doesNotMatch(await playKite("site-b/", "with the trumpet?"), /I'm Juno/);
    assert.ok(await phone.readFile(`site-b/${SAVE}`));
    assert.equal(await page.evaluate((key) => localStorage[key], `picnic/${SAVE}`), sharedSave);
  }));
