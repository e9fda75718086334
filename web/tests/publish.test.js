// Tests of a designer's site: what `picnic publish` and `picnic serve` make of a new story.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import decodeQR from "qr/decode.js";
import { readManifest } from "./controlled-host.js";
import { SCREEN_CENTRE } from "./layout.js";
import { LANDSCAPE, TestPhone } from "./phone.js";

const FIRST_LINE = "Hello! I'm Hazel";
const QUESTION = "A sticky bun?";
const APPLE_CHOICE = [LANDSCAPE.width / 2 - 60, LANDSCAPE.height - 56];
const SAVE = "lost-sock.save.ron";

/** Creates the story `lost-sock`, and an empty directory to host, which last for the test `t`. */
function createProject(t) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "picnic-publish-"));
  t.after(() => fs.rmSync(root, { recursive: true }));
  const [storyDirectory, hostDirectory] = ["lost-sock", "host"].map((name) => `${root}/${name}`);
  const runPicnic = (...options) =>
    execFileSync(process.env.PICNIC, options, { cwd: "..", stdio: "pipe" });
  runPicnic("new", storyDirectory);
  return {
    storyDirectory,
    hostDirectory,
    /** Publishes the story at `sitePath` of the host, and returns that directory. */
    publishStory(origin, sitePath) {
      const directory = path.join(hostDirectory, sitePath);
      runPicnic("publish", storyDirectory, "--output", directory, "--url", origin + sitePath);
      return directory;
    },
    replaceLine(oldText, newText) {
      const file = `${storyDirectory}/dialogues/snack.txt`;
      fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(oldText, newText));
    },
  };
}

/** Returns the text of the QR code on the first page of the site's first PDF. */
function scanMat(siteDirectory) {
  const file = path.join(siteDirectory, readManifest(siteDirectory).stories[0].printPaths.a4);
  const options = ["-r", "120", "-singlefile", "-png", file];
  return decodeQR(PNG.sync.read(execFileSync("pdftoppm", options, { maxBuffer: Infinity })));
}

/** Opens `url`, and gives the tap that a browser needs for sound. */
async function openStory(phone, url) {
  await phone.page.goto(url);
  await phone.waitForPlayer();
  await phone.touch(SCREEN_CENTRE);
}

async function hasHeard(phone, text) {
  return (await phone.getLines()).some((line) => line.includes(text));
}

test("a new story's mat leads to its site, which updates, resumes and ends offline", (t) => {
  const project = createProject(t);
  return TestPhone.use({ directory: project.hostDirectory, isGzipHost: true }, async (phone) => {
    const { page, site } = phone;
    const url = scanMat(project.publishStory(site.origin, "/tales/sock"));
    assert.equal(url, `${site.origin}/tales/sock/?story=lost-sock`);

    await openStory(phone, url);
    assert.equal(await page.title(), "Lost Sock");
    await phone.waitForLine(FIRST_LINE);
    await phone.waitForLine(QUESTION);
    await phone.advanceClock(3);
    await phone.takeScreenshot("published-choice");
    await page.locator("body[data-offline=ready]").waitFor({ state: "attached" });
    const { installabilityErrors } = await phone.devtools.send("Page.getInstallabilityErrors");
    assert.deepEqual(installabilityErrors, []);
    const { manifest } = await phone.devtools.send("Page.getAppManifest");
    assert.deepEqual([manifest.name, manifest.id], ["Lost Sock", `${site.origin}/tales/sock/`]);

    project.replaceLine("Crunch, crunch!", "Munch, munch!");
    const [{ archivePath }] = readManifest(
      project.publishStory(site.origin, "/tales/sock"),
    ).stories;
    await openStory(phone, url);
    await phone.waitForCondition(
      "the stored update",
      async (text) => (await (await caches.match("."))?.text())?.includes(text),
      archivePath,
    );

    await phone.goOffline();
    await openStory(phone, url);
    await phone.waitForLine(":");
    await phone.advanceClock(8);
    await phone.touch(APPLE_CHOICE);
    await phone.waitForLine("Shake the phone");
    await phone.shake(phone.waitForLine("Munch, munch!"));
    await phone.waitForLine("The end: Full up");
    await phone.advanceClock(3);
    await phone.takeScreenshot("published-ending");
    assert.ok(!(await hasHeard(phone, FIRST_LINE)), "the story resumes");
  });
});

test("sites on one host share no save with each other, or with the first release", (t) => {
  const project = createProject(t);
  const options = { camera: "missing", directory: project.hostDirectory, isGzipHost: true };
  return TestPhone.use(options, async (phone) => {
    const { page, site } = phone;
    const sitePaths = ["/", "/first/", "/second/"];
    for (const sitePath of sitePaths) project.publishStory(site.origin, sitePath);
    fs.writeFileSync(
      `${project.hostDirectory}/blank.html`,
      '<link rel="icon" href="icon-192.png">',
    );
    const readSaves = () =>
      page.evaluate(
        (name) =>
          Object.entries(localStorage).filter(([key]) => RegExp(`^picnic/.*${name}$`).test(key)),
        SAVE,
      );
    const playOpening = async (sitePath) => {
      // With one story, the bare address needs no choice of book.
      await openStory(phone, site.origin + sitePath);
      await phone.waitForLine(QUESTION);
      assert.ok(await hasHeard(phone, FIRST_LINE), `${sitePath} starts from the beginning`);
      await phone.advanceClock(3);
      await page.locator("body[data-offline=ready]").waitFor({ state: "attached" });
      await page.goto(`${site.origin}/blank.html`);
    };

    await playOpening("/first/");
    const [[, save]] = await readSaves();
    await page.evaluate(([key, text]) => localStorage.setItem(key, text), [`picnic/${SAVE}`, save]);
    for (const sitePath of ["/", "/second/"]) {
      const earlierSaves = await readSaves();
      await playOpening(sitePath);
      const saves = new Map(await readSaves());
      assert.equal(saves.size, earlierSaves.length + 1);
      for (const [key, text] of earlierSaves) assert.equal(saves.get(key), text, key);
    }
    const scopes = await page.evaluate(async () =>
      (await navigator.serviceWorker.getRegistrations()).map(
        ({ scope }) => new URL(scope).pathname,
      ),
    );
    assert.deepEqual(scopes.sort(), sitePaths);
  });
});

test("a preview shows an edit at the first load, although the browser has stored the site", (t) => {
  const project = createProject(t);
  return TestPhone.use({ camera: "missing", isGzipHost: true }, async (phone) => {
    const { page, site } = phone;
    // The preview takes over this free port.
    site.stop();
    const usePreview = async (visitPreview) => {
      const options = ["serve", project.storyDirectory, "--port", new URL(site.origin).port];
      const server = spawn(process.env.PICNIC, options, {
        cwd: "..",
        stdio: ["ignore", "pipe", "inherit"],
      });
      t.after(() => server.kill("SIGINT"));
      await once(server.stdout, "readable");
      assert.equal(String(server.stdout.read()), `${site.origin}/\n`);
      await visitPreview();
      await page.goto("about:blank");
      server.kill("SIGINT");
      await once(server, "exit");
    };

    await usePreview(async () => {
      await openStory(phone, site.origin);
      await phone.waitForLine(FIRST_LINE);
      await page.locator("body[data-offline=ready]").waitFor({ state: "attached" });
    });
    project.replaceLine("A sticky bun?", "A currant bun?");
    await usePreview(async () => {
      await openStory(phone, site.origin);
      await phone.waitForLine("A currant bun?");
    });
  });
});
