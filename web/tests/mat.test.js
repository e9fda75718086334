// Tests of getting a mat from the site, on paper or on a screen, and of playing on it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import decodeQR from "qr/decode.js";
import { listPaperSizes } from "../src/mat-paper.ts";
import { assertNoAxeViolations } from "./accessibility.js";
import { readManifest, useControlledHost } from "./controlled-host.js";
import { BOOK_POSITIONS, LANDSCAPE, PHONE_LANDSCAPE, PHONE_PORTRAIT, PORTRAIT } from "./layout.js";
import { TestPhone, waitUntil } from "./phone.js";
import {
  CLIP_SAMPLE_RATE,
  captureSpeech,
  findBestMatch,
  installSpeechCapture,
} from "./speech-capture.js";
import { simulateVideo } from "./video.js";

const LAPTOP = { width: 1280, height: 720 };
const SMALL_PHONE = { width: 568, height: 320 };
const VIEWPORTS = [LANDSCAPE, PHONE_LANDSCAPE, SMALL_PHONE, LAPTOP, PORTRAIT, PHONE_PORTRAIT];
const PLAYER = /assets\/player-/;
const RECORDING_DIRECTORY = "../stories/bears/voices/made";
const BEARS_A4 = { name: "A4 PDF: The Two Bears" };
const BEARS_ON_SCREEN = { name: "No printer? Show it on this screen: The Two Bears" };

function createTemporaryDirectory() {
  return fs.mkdtempDisposableSync(path.join(os.tmpdir(), "picnic-mat-"));
}

function getMatButton(page) {
  return page.getByRole("button", { name: "Get the mat" });
}

function listTitles(page) {
  return page.locator("#mats h3").allInnerTexts();
}

/** Taps the link that `name` describes, and returns the resulting download. */
async function downloadPdf(page, name) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", name).tap(),
  ]);
  return download;
}

/** Returns the samples of each of the bears' recordings that is about `sampleCount` long. */
function decodeRecordings(sampleCount) {
  const rows = fs.readFileSync(`${RECORDING_DIRECTORY}/index.tsv`, "utf8").trim().split("\n");
  const durationMs = (1000 * sampleCount) / CLIP_SAMPLE_RATE;
  const outputArguments = `-ac 1 -ar ${CLIP_SAMPLE_RATE} -f f32le -`.split(" ");
  return rows
    .map((row) => row.split("\t"))
    .filter(([, milliseconds]) => Math.abs(milliseconds - durationMs) < 30)
    .map(([name]) => {
      const [file] = fs.globSync(`${RECORDING_DIRECTORY}/${name}.*`);
      const bytes = execFileSync("ffmpeg", ["-loglevel", "error", "-i", file, ...outputArguments]);
      return new Float32Array(Uint8Array.from(bytes).buffer);
    });
}

/** As `TestPhone.use`, with a camera that sees the image at `imagePath` in perspective. */
function useCameraImage(imagePath, options, runTest) {
  const videoPath = `${imagePath}.y4m`;
  simulateVideo(videoPath, [imagePath]);
  return TestPhone.use({ isGzipHost: true, videoPath, ...options }, runTest);
}

/** Runs in the page. Counts the wake locks that are held, which headless Chromium refuses. */
function installWakeLockMock() {
  window.wakeLockCount = 0;
  WakeLock.prototype.request = async () => {
    window.wakeLockCount++;
    return { release: async () => window.wakeLockCount-- };
  };
}

test("Letter is listed first only in a region that uses it", () => {
  for (const language of ["en-US", "fr-CA", "es-mx", "zh-Hant-US", "en-US@posix"])
    assert.deepEqual(listPaperSizes(language), ["letter", "a4"], language);
  for (const language of ["en-GB", "ca", "ca-ES", "es-419", "sv-SE", "iu-Cans", ""])
    assert.deepEqual(listPaperSizes(language), ["a4", "letter"], language);
});

test("the site's PDF, shown to the camera, makes the bears speak with their recordings", async (t) => {
  using directory = createTemporaryDirectory();
  const stem = path.join(directory.path, "mat");
  await TestPhone.use({ isGzipHost: true }, async ({ page, site }) => {
    await page.goto(site.origin);
    await getMatButton(page).tap();
    const download = await downloadPdf(page, BEARS_A4);
    assert.equal(download.suggestedFilename(), "The Two Bears - mat (A4).pdf");
    await download.saveAs(`${stem}.pdf`);
  });
  execFileSync("pdftoppm", ["-png", "-r", "150", "-singlefile", `${stem}.pdf`, stem]);

  const options = { initScripts: [installSpeechCapture], hasFastClock: false };
  await useCameraImage(`${stem}.png`, options, async (phone) => {
    await phone.load();
    await phone.page.evaluate(() => (window.speechCapture.isSpeechOnly = true));
    await phone.touch(BOOK_POSITIONS[0]);
    await phone.waitForLine("Opening begins");
    const { clip, samples } = await captureSpeech(phone);
    await phone.takeScreenshot("mat-from-pdf");
    // The virtual table, on which a story starts without a mat, closes the camera.
    assert.equal(await phone.countLiveCameras(), 1);
    const correlations = decodeRecordings(clip.length).map(
      (recording) => findBestMatch(samples, recording).correlation,
    );
    t.diagnostic(`correlations with the recordings of that length: ${correlations}`);
    assert.ok(Math.max(...correlations) > 0.9, `expected one above 0.9 in [${correlations}]`);
  });
});

test("the mat on a laptop's screen starts the story that its QR code opens", async () => {
  using directory = createTemporaryDirectory();
  const imagePath = path.join(directory.path, "screen.png");
  const laptopOptions = { isGzipHost: true, viewport: LAPTOP, initScripts: [installWakeLockMock] };
  const storyUrl = await TestPhone.use(laptopOptions, async (laptop) => {
    const { page, site } = laptop;
    await page.goto(`${site.origin}/?mat`);
    await page.getByRole("button", BEARS_ON_SCREEN).click();
    await page.getByAltText("The mat of The Two Bears").evaluate((image) => image.decode());
    await laptop.waitForCondition(
      "full screen and a wake lock",
      () => !!document.fullscreenElement && window.wakeLockCount === 1,
    );
    const decodedUrl = decodeQR(await laptop.takeScreenshot("mat-on-screen"));
    assert.equal(decodedUrl, `${site.origin}/?story=bears`);
    fs.writeFileSync(imagePath, await laptop.captureScreenshot());

    await page.locator("#mat-screen").getByRole("button", { name: "Close" }).click();
    await laptop.waitForCondition(
      "the end of full screen and of the wake lock",
      () => !document.fullscreenElement && window.wakeLockCount === 0,
    );
    return new URL(decodedUrl);
  });

  await useCameraImage(imagePath, {}, async (phone) => {
    await phone.load(Object.fromEntries(storyUrl.searchParams));
    await phone.touch([LANDSCAPE.width / 2, LANDSCAPE.height / 2]);
    await phone.waitForLine("And I'm Pip");
    await phone.takeScreenshot("mat-from-screen");
    assert.equal(await phone.countLiveCameras(), 1);
  });
});

test("the search for the mat offers the chosen story's first, and pauses behind the dialog", async () => {
  using directory = createTemporaryDirectory();
  // The site's icon is no story's mat.
  const imagePath = path.join(directory.path, "icon.png");
  fs.copyFileSync("site/icon-512.png", imagePath);
  await useCameraImage(imagePath, {}, async (phone) => {
    const { page } = phone;
    await phone.load();
    await getMatButton(page).tap();
    await phone.touch(BOOK_POSITIONS[0]);
    await page.keyboard.press("Space");
    await page.keyboard.press("Escape");
    await phone.advanceClock(1);
    assert.equal(await page.evaluate(() => document.body.dataset.screen), "shelf");

    await phone.touch(BOOK_POSITIONS[3]);
    await page.locator("body[data-screen=search]").waitFor();
    await phone.advanceClock(3);
    for (const viewport of VIEWPORTS) {
      await phone.setViewport(viewport);
      await phone.advanceClock(0.5);
      await phone.takeScreenshot(`mat-search-${viewport.width}x${viewport.height}`);
    }
    await getMatButton(page).tap();
    assert.equal((await listTitles(page))[0], "The Stuck Kite");
    const waitForCameraCount = (count) =>
      waitUntil(`${count} live cameras`, async () => (await phone.countLiveCameras()) === count);
    await waitForCameraCount(0);
    await page.getByRole("button", { name: "Close" }).tap();
    await waitForCameraCount(1);
    assert.deepEqual(
      (await phone.getLines()).filter((line) => line.includes("begins")),
      [],
    );
  });
});

test("the button is absent during a story", () =>
  TestPhone.use({ camera: "missing", isGzipHost: true }, async (phone) => {
    await phone.load();
    await getMatButton(phone.page).waitFor();
    await phone.touch(BOOK_POSITIONS[0]);
    await phone.waitForLine("Opening begins");
    await getMatButton(phone.page).waitFor({ state: "hidden" });
  }));

test("the button covers nothing on the loading shelf, at any size or text size", () =>
  useControlledHost({}, async (phone, host) => {
    const { page } = phone;
    host.hold(PLAYER);
    await page.goto(phone.site.origin);
    await page.locator(".book").first().waitFor();
    const notchedPhone = { ...LANDSCAPE, insets: { left: 47, right: 47, bottom: 21 } };
    for (const { width, height, insets = {} } of [...VIEWPORTS, notchedPhone]) {
      await page.setViewportSize({ width, height });
      await phone.devtools.send("Emulation.setSafeAreaInsetsOverride", { insets });
      for (const [hand, fontSize] of [
        ["left", "200%"],
        ["right", "100%"],
      ]) {
        const coveredNames = await page.evaluate(
          ([hand, fontSize]) => {
            document.body.dataset.hand = hand;
            document.documentElement.style.fontSize = fontSize;
            const button = document.getElementById("get-mat").getBoundingClientRect();
            return [...document.querySelectorAll(".book, #logo, #shelf > :is(p, progress)")]
              .filter((element) => {
                const { left, right, top, bottom } = element.getBoundingClientRect();
                const overlapsInX = left < button.right && right > button.left;
                return overlapsInX && top < button.bottom && bottom > button.top;
              })
              .map((element) => element.id || element.className);
          },
          [hand, fontSize],
        );
        const context = `at ${width}x${height}, ${hand}-handed, with text at ${fontSize}`;
        assert.deepEqual(coveredNames, [], context);
        const box = await getMatButton(page).boundingBox();
        const margin = hand === "left" ? width - box.x - box.width : box.x;
        assert.ok(margin >= (insets.left ?? 0) && margin < 60, `margin is ${margin} ${context}`);
        assert.ok(box.width >= 44 && box.height >= 44, `under 44 px ${context}`);
      }
    }
    assert.ok(!host.requestedPaths.some((item) => item.endsWith(".pdf")));
    assert.equal(await page.locator("dialog img[src]").count(), 0);
  }));

test("a link to the mats lists its story first, and loads the player only once it is closed", () =>
  useControlledHost({}, async (phone, host) => {
    const { page } = phone;
    await page.goto(`${phone.site.origin}/site-a/?mat=dominoes&seed=1`, {
      waitUntil: "networkidle",
    });
    const expectedTitles = [
      "The Domino Show",
      "The Two Bears",
      "The Honey Heist",
      "The Stuck Kite",
    ];
    assert.deepEqual(await listTitles(page), expectedTitles);
    assert.deepEqual(
      await page.locator("#mat-list p").allInnerTexts(),
      [" The tiles are optional.", " The cards are optional.", "", ""].map(
        (text) => `The mat is page 1.${text}`,
      ),
    );
    const download = await downloadPdf(page, { name: "Letter PDF: The Domino Show" });
    const pdfInfo = execFileSync("pdfinfo", [await download.path()], { encoding: "utf8" });
    assert.match(pdfInfo, /Page size:.*\(letter\)/);
    assert.ok(!host.requestedPaths.some((item) => PLAYER.test(item)));

    await page.getByRole("button", { name: "Close" }).tap();
    await page.locator(".book").first().waitFor();
    assert.equal(page.url(), `${phone.site.origin}/site-a/?seed=1`);
  }));

test("a browser that cannot play gets the PDF, and is told when a download fails", () =>
  useControlledHost(
    { initScripts: [() => void delete window.OffscreenCanvas], viewport: PHONE_PORTRAIT },
    async (phone, host) => {
      const { page } = phone;
      await page.goto(phone.site.origin);
      await page.getByText("too old").waitFor();
      await phone.takeScreenshot("mat-unsupported-browser");
      const reconnect = host.fail(/(assets|mats)\//);
      await getMatButton(page).tap();
      await page.getByRole("link", BEARS_A4).tap();
      await page.getByRole("status").getByText("That needs the internet.").waitFor();
      await phone.takeScreenshot("mat-offline");
      await page.getByRole("button", BEARS_ON_SCREEN).tap();
      await page.getByRole("alert").getByText("This mat needs the internet.").waitFor();
      await page.locator("#mat-screen").getByRole("button", { name: "Close" }).tap();

      reconnect();
      const download = await downloadPdf(page, BEARS_A4);
      const expectedBytes = fs.readFileSync(
        `site/${readManifest("site").stories[0].printPaths.a4}`,
      );
      assert.ok(fs.readFileSync(await download.path()).equals(expectedBytes));
      await page.getByRole("button", BEARS_ON_SCREEN).tap();
      await page.getByRole("img", { name: "The mat of" }).evaluate((image) => image.decode());
    },
  ));

test("an app on an iOS home screen shares the PDF, at a second tap if the first has expired", () => {
  const installShareMock = () => {
    window.sharedFiles = [];
    navigator.standalone = true;
    navigator.share = async ({ files: [{ name, type }] }) => {
      if (window.sharedFiles.push({ name, type }) === 1)
        throw new DOMException("no user activation", "NotAllowedError");
    };
  };
  return useControlledHost({ initScripts: [installShareMock] }, async (phone, host) => {
    const { page } = phone;
    await page.goto(`${phone.site.origin}/?mat`);
    await page.getByRole("link", BEARS_A4).tap();
    await page.getByText("Tap the same button again.").waitFor();
    await page.getByRole("link", BEARS_A4).tap();
    await page.getByText("Tap the same button again.").waitFor({ state: "hidden" });
    const expectedFile = { name: "The Two Bears - mat (A4).pdf", type: "application/pdf" };
    assert.deepEqual(await page.evaluate(() => window.sharedFiles), [expectedFile, expectedFile]);
    assert.equal(host.requestedPaths.filter((item) => item.endsWith(".pdf")).length, 1);
  });
});

test("both dialogs work by keyboard, pass axe-core, and clip nothing with text at 200 %", () =>
  useControlledHost({}, async (phone, host) => {
    const { page } = phone;
    const getFocusedName = () =>
      page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.innerText);
    const assertAccessible = async (id) => {
      for (const viewport of [SMALL_PHONE, PHONE_PORTRAIT]) {
        await phone.setViewport(viewport);
        for (const percentage of [200, 100]) {
          await page.evaluate(
            (size) => (document.documentElement.style.fontSize = size),
            `${percentage}%`,
          );
          const name = `${id}-${viewport.width}-text-${percentage}`;
          await phone.takeScreenshot(name);
          await assertNoAxeViolations(page, `#${id}`);
          const overflowingTags = await page
            .locator(`#${id}, #${id} :is(form, li, div, .pill)`)
            .evaluateAll((elements) =>
              elements
                .filter((element) => element.scrollWidth > element.clientWidth)
                .map((element) => element.tagName),
            );
          assert.deepEqual(overflowingTags, [], name);
        }
      }
    };
    host.hold(PLAYER);
    await page.goto(phone.site.origin);
    await assertNoAxeViolations(page, "#parent-bar");
    await getMatButton(page).press("Enter");
    await assertAccessible("mats");
    const focusedNames = [];
    for (let index = 0; index < 4; index++) {
      await page.keyboard.press("Tab");
      focusedNames.push(await getFocusedName());
    }
    // Playwright's default locale is en-US.
    const expectedNames = [
      "Close",
      "Letter PDF: The Two Bears",
      BEARS_A4.name,
      BEARS_ON_SCREEN.name,
    ];
    assert.deepEqual(focusedNames, expectedNames);

    await page.keyboard.press("Enter");
    await phone.waitForCondition("full screen", () => !!document.fullscreenElement);
    assert.equal(await getFocusedName(), "Close");
    await assertAccessible("mat-screen");
    await page.keyboard.press("Enter");
    assert.equal(await getFocusedName(), BEARS_ON_SCREEN.name);
    await page.keyboard.press("Escape");
    assert.equal(await getFocusedName(), "Get the mat");
  }));
