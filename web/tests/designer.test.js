// Tests of the designer's site, with and without a studio.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { readManifest } from "./controlled-host.js";
import { BOOK_POSITIONS, TestPhone, LANDSCAPE, waitUntil } from "./phone.js";
import { copyBearsStory } from "./story-fixture.js";

const SCREEN_CENTRE = [LANDSCAPE.width / 2, LANDSCAPE.height / 2];
const DRAWER_HANDLE = [752, 33];
const BEES_ARC_BUTTON = [653, 157];
/** A pixel on the notice's top border, which is pink for an error. */
const NOTICE_BORDER = [120, 11];

async function isErrorNoticeVisible(phone, name) {
  const { data, width } = await phone.takeScreenshot(name);
  const pixel = data.subarray(4 * (NOTICE_BORDER[1] * width + NOTICE_BORDER[0]));
  return [255, 96, 136].every((expected, index) => Math.abs(pixel[index] - expected) < 12);
}

test("a paired page applies each edit in place and sends its transcript to the studio", (t) => {
  const { directory, replaceText } = copyBearsStory(t);
  replaceText("story.ron", '"meadow"', '"orchard"');
  return TestPhone.use({ story: directory }, async (phone) => {
    await phone.load();
    await phone.touch(SCREEN_CENTRE);
    await waitUntil("the camera opens", () => phone.countLiveCameras());
    await sleep(3000);
    assert.deepEqual(await phone.getLines(), [], "no line plays while the video shows another mat");
    replaceText("story.ron", '"orchard"', '"meadow"');
    await phone.waitForLine("Can you help?");

    const [bytesBefore, saveTime] = [phone.site.bytes, Date.now()];
    replaceText(
      "arcs/ask.ron",
      "Can you help? Pip needs a beach ball.",
      "Who has seen my trombone?",
    );
    await phone.page.waitForResponse(/pairing\/packs/);
    t.diagnostic(`the edit was sent ${Date.now() - saveTime} ms after it was saved`);
    await phone.waitForLine("Bramble: Who has seen my trombone?");
    await phone.takeScreenshot("paired-edit");
    const transferredBytes = phone.site.bytes - bytesBefore;
    assert.ok(
      transferredBytes < 200_000,
      `${transferredBytes} bytes were transferred; expected under 200000, without the recordings`,
    );
    const countMatches = (lines, expectedText) =>
      lines.filter((line) => line.includes(expectedText)).length;
    assert.equal(countMatches(await phone.getLines(), "Opening begins"), 1);
    await waitUntil("the studio prints the line", () =>
      countMatches(phone.site.outputLines, "trombone"),
    );

    replaceText("arcs/ask.ron", "Face(Pip", "Face(Pop");
    await waitUntil("the error notice appears", () =>
      isErrorNoticeVisible(phone, "paired-mistake"),
    );
    await phone.drag([SCREEN_CENTRE[0], LANDSCAPE.height - 45], [340, 190]);
    await phone.waitForLine("football");
    replaceText("arcs/ask.ron", "Face(Pop", "Face(Pip");
    await waitUntil(
      "the error notice disappears",
      async () => !(await isErrorNoticeVisible(phone, "paired-mended")),
    );
  });
});

test("a missing or wrong pairing code is rejected and downloads no story", (t) =>
  TestPhone.use({ story: copyBearsStory(t).directory }, async (phone) => {
    const requestedPaths = [];
    phone.page.on("request", (entry) => requestedPaths.push(new URL(entry.url()).pathname));
    for (const [fragment, cause] of [
      ["", "It has no code."],
      [`#code=${"0".repeat(32)}`, "Its code is wrong."],
    ]) {
      await phone.page.goto(`${phone.site.origin}/${fragment}`);
      await phone.page.getByText(cause).waitFor({ state: "attached" });
      await phone.page.getByText("The studio refused this page").waitFor();
      assert.match(phone.errors.splice(0).join(), /^Failed to load resource: [^,]* 401 [^,]*$/);
    }
    await phone.takeScreenshot("pairing-refused");
    assert.deepEqual(
      requestedPaths.filter((entry) => /pairing|assets/.test(entry)),
      ["/pairing/hello", "/pairing/hello"],
    );
    assert.deepEqual(phone.site.outputLines, []);
  }));

test("with no studio the overlay jumps to an arc", () =>
  TestPhone.use({ directory: "designer", camera: "missing" }, async (phone) => {
    await phone.load();
    await phone.touch(BOOK_POSITIONS[0]);
    await phone.waitForLine("And I'm Pip");
    await phone.touch(DRAWER_HANDLE);
    await sleep(3000);
    await phone.takeScreenshot("overlay");
    await phone.touch(BEES_ARC_BUTTON);
    await phone.waitForLine("Bees begins");
  }));

test("the children's site has neither pairing nor the overlay", () => {
  const readSiteCode = (site) => {
    const names = fs.readdirSync(site, { recursive: true });
    const files = names.filter((name) => /\.(js|html|css)$/.test(name));
    const modules = Object.values(readManifest(site).modules).map(({ path }) =>
      execFileSync("xz", ["--decompress", "--stdout", `${site}/${path}`], { maxBuffer: Infinity }),
    );
    return Buffer.concat([...modules, ...files.map((name) => fs.readFileSync(`${site}/${name}`))]);
  };
  const [childrenCode, designerCode] = ["site", "designer"].map(readSiteCode);
  const signatures = ["pairing/", "getNextRequest", "Bearer", "the studio", "Tap an arc"];
  for (const signature of signatures) {
    assert.ok(designerCode.includes(signature), `the designer's site has no ${signature}`);
    assert.ok(!childrenCode.includes(signature), `the children's site has ${signature}`);
  }
});
