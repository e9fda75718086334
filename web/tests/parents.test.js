// Tests of the parents' area, and of the player with a keyboard, a screen reader and large text.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNoAxeViolations } from "./accessibility.js";
import { CORNER_BUTTON, PHONE_LANDSCAPE, PHONE_PORTRAIT } from "./layout.js";
import {
  activateByKeyboard,
  getButton,
  getDialog,
  openSettings,
  readGateAnswer,
  tabTo,
  waitForScreen,
  waitForStoredText,
} from "./parents.js";
import { BOOK_POSITIONS, TestPhone } from "./phone.js";

const GRASS_POSITION = [422, 335];

const PAGE_TITLES = ["Time and sound", "Stories", "Shows and questions", "More"];

/** Fails if the open dialog or the shelf scrolls sideways, or has text under `minFontSize`. */
async function assertReadable(phone, selector, minFontSize) {
  const faults = await phone.page.locator(selector).evaluate(
    (root, minFontSize) =>
      [root, ...root.querySelectorAll("*")].flatMap((element) => {
        const hasText = [...element.childNodes].some((node) => node.data?.trim());
        const { right, width } = element.getBoundingClientRect();
        const isSmall = hasText && parseFloat(getComputedStyle(element).fontSize) < minFontSize;
        const isClipped = right > innerWidth || (hasText && element.scrollWidth > width + 1);
        return width > 1 && (isSmall || isClipped) ? [element.outerHTML.slice(0, 80)] : [];
      }),
    minFontSize,
  );
  assert.deepEqual(faults, []);
}

async function checkPages(phone, label, minFontSize) {
  const checkDialog = async (title) => {
    await getDialog(phone, title).waitFor();
    await assertNoAxeViolations(phone.page, "html");
    await assertReadable(phone, "dialog[open]", minFontSize);
    await phone.takeScreenshot(`parents-${label}-${title.split(" ")[0].toLowerCase()}`);
  };
  await getButton(phone, "Settings for grown-ups").tap();
  await checkDialog("For grown-ups");
  await getButton(phone, "Close").tap();
  await openSettings(phone);
  const arrowBounds = [];
  for (const title of PAGE_TITLES) {
    await checkDialog(title);
    arrowBounds.push([
      await getButton(phone, "Back").boundingBox(),
      await getButton(phone, "Next").boundingBox(),
    ]);
    if (title === "Stories") {
      await getButton(phone, "Start again").tap();
      await checkDialog("Start “The Two Bears” again?");
      await getButton(phone, "No, go back").tap();
    }
    if (title !== "More") await getButton(phone, "Next").tap();
  }
  for (const bounds of arrowBounds) assert.deepEqual(bounds, arrowBounds[0]);
  for (const [name, title] of [
    ["Add or remove", "Story packs"],
    ["Show details", "Diagnostics"],
  ]) {
    await getButton(phone, name).tap();
    await getDialog(phone, title).waitFor();
    await assertNoAxeViolations(phone.page, "html");
    await phone.takeScreenshot(`parents-${label}-${title.split(" ")[0].toLowerCase()}-dialog`);
    await getDialog(phone, title).getByRole("button", { name: "Close" }).tap();
  }
  await getButton(phone, "Done").tap();
  await waitForScreen(phone, "shelf");
}

test("axe-core finds nothing on the shelf or any page, upright, sideways or with large text", () =>
  TestPhone.use({ viewport: PHONE_PORTRAIT }, async (phone) => {
    await phone.load();
    for (const [label, viewport, fontSize] of [
      ["upright", PHONE_PORTRAIT, 16],
      ["sideways", PHONE_LANDSCAPE, 16],
      ["large-upright", PHONE_PORTRAIT, 32],
      ["large-sideways", PHONE_LANDSCAPE, 32],
    ]) {
      await phone.devtools.send("Page.setFontSizes", { fontSizes: { standard: fontSize } });
      await phone.setViewport(viewport);
      await phone.advanceClock(1);
      await getButton(phone, "The Two Bears").waitFor();
      await assertNoAxeViolations(phone.page, "html");
      await phone.takeScreenshot(`shelf-${label}`);
      if (fontSize > 16) await assertReadable(phone, "#screen-buttons", fontSize);
      await checkPages(phone, label, fontSize);
    }
    assert.equal(await phone.page.evaluate(() => window.observed.tracks.length), 0);
  }));

test("a keyboard passes the gate and changes settings, while the player is asleep", () =>
  TestPhone.use({}, async (phone) => {
    const { page } = phone;
    await phone.load();
    await phone.waitForIdleRendering();
    await activateByKeyboard(phone, "Settings for grown-ups");
    await page.keyboard.type(String((await readGateAnswer(phone)) + 1));
    await page.keyboard.press("Enter");
    await page.getByRole("status").getByText("That is not right.").waitFor();
    await page.keyboard.type(String(await readGateAnswer(phone)));
    await page.keyboard.press("Enter");

    await tabTo(phone, "radio", "Any");
    await page.keyboard.press("ArrowRight");
    await page.getByRole("status").getByText("0 minutes played today. 5 minutes left.").waitFor();
    await tabTo(phone, "switch", "Left-handed");
    await page.keyboard.press("Space");
    for (const title of PAGE_TITLES.slice(1, 3)) {
      await activateByKeyboard(phone, "Next");
      await getDialog(phone, title).waitFor();
    }
    await tabTo(phone, "textbox", "Directed by");
    await page.keyboard.type("Zoë <b>");
    await page.keyboard.press("Escape");
    await waitForScreen(phone, "shelf");
    assert.equal(await page.locator(":focus").textContent(), "Settings for grown-ups");
    for (const text of ["minutes: 5", "left_handed: true", 'director: "Zoë <b>"'])
      await waitForStoredText(phone, "settings.ron", text);
  }));

test("a keyboard plays a story, whose captions and choices are announced", () =>
  TestPhone.use({ camera: "missing" }, async (phone) => {
    const getLiveRegion = (text) => phone.page.locator("[aria-live]", { hasText: text });
    await phone.load();
    await phone.page.locator("#shelf").waitFor({ state: "hidden" });
    await activateByKeyboard(phone, "The Stuck Kite");
    await phone.waitForLine("And I'm Puddle");
    await getLiveRegion("Puddle: And I'm Puddle").waitFor();
    await phone.waitForLine("with the trumpet?");
    await getLiveRegion(/Choose: .*Climb the ladder\?/).waitFor();
    await assertNoAxeViolations(phone.page, "html");
    await tabTo(phone, "button", "Climb the ladder?");
    await phone.takeScreenshot("focused-choice");
    await phone.page.keyboard.press("Enter");
    await phone.waitForLine('chooses "Climb the ladder?"');
    await phone.waitForCondition("sound", () => window.observed.peakAmplitude > 0.05);
  }));

test("Back goes to the shelf, and from there leaves the site", () =>
  TestPhone.use({}, async (phone) => {
    const goBack = () => phone.page.evaluate(() => void setTimeout(() => history.back()));
    await phone.load();
    await phone.touch(BOOK_POSITIONS[0]);
    await phone.waitForLine("And I'm Pip");
    await goBack();
    await waitForScreen(phone, "shelf");
    await phone.waitForCondition("the camera's release", () =>
      window.observed.tracks.every((track) => track.readyState === "ended"),
    );
    await getButton(phone, "Get the mat").tap();
    await getDialog(phone, "Get the mat").waitFor();
    await goBack();
    await getDialog(phone, "Get the mat").waitFor({ state: "hidden" });
    await openSettings(phone);
    await getButton(phone, "Done").tap();
    await waitForScreen(phone, "shelf");
    await phone.waitForCondition("the shelf's history entry", () => history.state === null);
    await Promise.all([phone.page.waitForURL("about:blank"), goBack()]);
  }));

test("after a restart, a tap beside the books opens the last story without the camera", () =>
  TestPhone.use({}, async (phone) => {
    await phone.page.addInitScript(() => {
      navigator.mediaDevices.getUserMedia = () => {
        window.hasRequestedCamera = true;
        return new Promise(() => {});
      };
      navigator.permissions.query = async () => ({ state: "prompt" });
    });
    await phone.load();
    await phone.touch(BOOK_POSITIONS[3]);
    await getButton(phone, "No mat? Play without one").waitFor();
    await phone.touch(CORNER_BUTTON);
    await phone.waitForLine("I'm Juno");
    await waitForStoredText(phone, "recent.ron", "stuck-kite");

    await phone.load();
    await phone.touch(GRASS_POSITION);
    await phone.waitForLine("And I'm Puddle");
    assert.equal(await phone.page.evaluate(() => window.hasRequestedCamera), undefined);
  }));
