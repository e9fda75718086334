// Tests of the sticker album, with touches and with a keyboard.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNoAxeViolations } from "./accessibility.js";
import { PHONE_LANDSCAPE } from "./layout.js";
import { activateByKeyboard, getButton, waitForScreen } from "./parents.js";
import { TestPhone, waitUntil } from "./phone.js";

test("a linked story's album asks for no camera, and gains the other stories' pages", () =>
  TestPhone.use({ viewport: PHONE_LANDSCAPE }, async (phone) => {
    const { page } = phone;
    await phone.load({ story: "stuck-kite" });
    const { x, y, width, height } = await getButton(phone, "Sticker album").boundingBox();
    assert.ok(Math.min(width, height) >= 120, `the album is ${width} by ${height} pixels`);
    await phone.touch([x + width / 2, y + height / 2]);
    await waitForScreen(phone, "menu");
    await getButton(phone, "A sticker to find").first().waitFor();
    const waitForTitle = (title) => page.locator("#notes", { hasText: title }).waitFor();
    await waitForTitle("The Stuck Kite");
    await assertNoAxeViolations(page, "html");
    await phone.takeScreenshot("album");

    await waitUntil("the bears' page", async () => {
      await activateByKeyboard(phone, "Next page");
      await phone.advanceClock(1);
      return (await page.locator("#notes").textContent()).includes("The Two Bears");
    });
    await page.keyboard.press("Escape");
    await waitForScreen(phone, "shelf");
    assert.equal(await page.evaluate(() => window.observed.tracks.length), 0);
  }));
