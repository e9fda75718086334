// Tests of pack import on the children's site, and of the built-in markers that packs use.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { PNG } from "pngjs";
import { readManifest } from "./controlled-host.js";
import { PAGED_BOOK_POSITIONS, TestPhone } from "./phone.js";
import { copyBearsStory } from "./story-fixture.js";

/** Packs a copy of the bears story with `title`, and `line` as Pip's first line. */
function createPack(t, title, line) {
  const { directory, replaceText } = copyBearsStory(t);
  replaceText("story.ron", "The Two Bears", title);
  replaceText("arcs/opening.ron", "And I'm Pip", line);
  execFileSync(process.env.PICNIC, ["pack", directory, "--output", `${directory}.picnic`]);
  return `${directory}.picnic`;
}

/** Opens the pack dialog through the hook that the parents' button calls, and returns its rows. */
async function listPacks(phone) {
  await phone.page.evaluate(() => window.picnicShowPackDialog());
  return phone.page.locator("#pack-list span").allInnerTexts();
}

test("dropped and chosen packs are stored, work offline and can be removed", (t) =>
  TestPhone.use({}, async (phone) => {
    const { page } = phone;
    const droppedPack = fs.readFileSync(createPack(t, "Gift", "I was dropped"));
    const chosenPackPath = createPack(t, "<b>Present</b>", "I was chosen");
    const revisedPack = fs.readFileSync(createPack(t, "Gift", "I was redrafted"));
    await phone.load();
    await phone.waitForCondition(
      "the offline copy",
      () => document.body.dataset.offline === "ready",
    );
    await phone.goOffline();

    await page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(64 * 2 ** 20 + 1)], "huge.picnic"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    });
    await page.getByText("“huge.picnic” is too big. A story can have up to 64 MB.").waitFor();
    await phone.dropFile("cut.picnic", droppedPack.subarray(0, 5000));
    await page.getByText("Details for the story's writer").tap();
    await page.getByText("cut.picnic: the pack file is corrupt or incomplete").waitFor();
    await phone.takeScreenshot("pack-refused");
    await page.getByRole("button", { name: "Close" }).tap();
    await phone.waitForReload(() => phone.dropFile("gift.picnic", droppedPack));

    assert.deepEqual(await listPacks(phone), ["Gift\ngift.picnic"]);
    const [picker] = await Promise.all([
      page.waitForEvent("filechooser"),
      page.getByLabel("Choose a pack").tap(),
    ]);
    await phone.waitForReload(() => picker.setFiles(chosenPackPath));
    for (const [index, line] of ["I was chosen", "I was dropped", "And I'm Pip"].entries()) {
      await phone.touch(PAGED_BOOK_POSITIONS[index]);
      await phone.waitForLine(line);
      await phone.load();
    }

    for (const [buttonLabel, name] of [
      ["Replace it", "draft-2.picnic"],
      ["Keep both", "draft-3.picnic"],
    ]) {
      await phone.dropFile(name, revisedPack);
      await page.getByText("You already have a story called “Gift”.").waitFor();
      await phone.takeScreenshot("pack-namesake");
      await phone.waitForReload(() => page.getByText(buttonLabel).tap());
    }
    const expected = [
      "Gift\ndraft-3.picnic",
      "Gift\ndraft-2.picnic",
      "<b>Present</b>\nmy-story.picnic",
    ];
    assert.deepEqual(await listPacks(phone), expected);
    await phone.takeScreenshot("packs");

    const removeButton = page.getByRole("button", { name: "Remove “<b>Present</b>”" });
    await removeButton.tap();
    await page.getByText("No, go back").tap();
    await removeButton.tap();
    await phone.takeScreenshot("pack-removal");
    await phone.waitForReload(() => page.getByText("Yes, remove it").tap());
    assert.deepEqual(await listPacks(phone), expected.slice(0, 2));
  }));

test("the site's WebP markers are pixel-identical to the source PNGs", () => {
  const { markers } = readManifest("site");
  assert.ok("markers/meadow/meadow.webp" in markers);
  for (const [key, sitePath] of Object.entries(markers)) {
    const [name, webp] = [key.split("/")[1], `site/${sitePath}`];
    const servedPng = execFileSync("dwebp", ["-quiet", webp, "-o", "-"], { maxBuffer: Infinity });
    const sourcePng = fs.readFileSync(`../markers/${name}/${name}.png`);
    assert.ok(PNG.sync.read(servedPng).data.equals(PNG.sync.read(sourcePng).data), name);
  }
});
