// Tests of the diagnostics dialog, and of what its report leaves out.

import assert from "node:assert/strict";
import { test } from "node:test";
import { collectReport, formatReport, summariseError } from "../src/diagnostics-report.ts";
import { BOOK_POSITIONS, PHONE_LANDSCAPE, PHONE_PORTRAIT } from "./layout.js";
import { TestPhone } from "./phone.js";

async function copyReport({ page }) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Copy" }).tap();
  await page.getByText("Copied.").waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

test("a fatal error is reported by its kind and location, without its free text", () => {
  for (const [cause, expected] of [
    ["panicked at app/player/src/app.rs:12:5:\nno save for Zoe", "app/player/src/app.rs:12"],
    ["Error: stories/zoe/story.ron: status 404", "Error, status 404"],
    ["TypeError: Failed to fetch https://zoe.example/#code=123", "TypeError, Failed to fetch"],
    ["CompileError: invalid opcode 0xfd", "CompileError: invalid opcode 0xfd"],
    ["The WebGL context was lost.", "WebGL context was lost"],
    ["“Zoe's birthday” will not open", "other"],
  ])
    assert.equal(summariseError(cause), expected);
});

test("a report merges sections, removes URLs and survives a failing provider", async () => {
  const report = await collectReport([
    ["Camera", () => ({ open: true })],
    ["Storage", () => Promise.reject(new DOMException("Zoe", "SecurityError"))],
    ["Camera", async () => ({ width: 960, error: "at https://zoe.example/#code=123 today" })],
  ]);
  assert.equal(
    formatReport(report),
    "Camera\n  open: yes\n  width: 960\n  error: at URL today\n\n" +
      "Storage\n  unavailable: SecurityError\n",
  );
});

test("the error screen opens the diagnostics when the player never started", () =>
  TestPhone.use(
    { camera: "missing", isGzipHost: true, viewport: PHONE_PORTRAIT },
    async (phone) => {
      const { page } = phone;
      await page.addInitScript(() => {
        WebAssembly.instantiateStreaming = () =>
          Promise.reject(new WebAssembly.CompileError("invalid opcode"));
      });
      await page.goto(`${phone.site.origin}/?seed=1&from=SECRET#code=SECRET`);
      await page.getByRole("button", { name: "Try again" }).waitFor();
      await phone.takeScreenshot("diagnostics-error-screen");
      await page.getByRole("button", { name: "Diagnostics" }).tap();
      const text = await copyReport(phone);
      assert.match(text, /^ {2}state: stopped\n {2}error: CompileError: invalid opcode$/m);
      assert.match(text, /^ {2}viewport: 390x664 at 1$/m);
      assert.doesNotMatch(text, /SECRET|127\.0\.0\.1/);

      // An insecure origin has no clipboard API.
      await page.evaluate(() => delete Navigator.prototype.clipboard);
      await page.getByRole("button", { name: "Copy" }).tap();
      await page.getByText("The text is selected.").waitFor();
      assert.match(await page.evaluate(() => String(getSelection())), /state: stopped/);
      await page.getByRole("button", { name: "Close" }).tap();
      await page.getByRole("dialog").waitFor({ state: "hidden" });
    },
  ));

test("the dialog joins the player's and the browser's facts, and holds nothing personal", () =>
  TestPhone.use({ isGzipHost: true }, async (phone) => {
    const { page } = phone;
    await page.addInitScript(() =>
      localStorage.setItem("picnic/settings.ron", '(version: 1, volume: 2, director: "Zyx")'),
    );
    await phone.load({ from: "SECRET" });
    await phone.touch(BOOK_POSITIONS[0]);
    await phone.waitForLine("And I'm Pip");
    // The parents' button calls this hook. The gate before it is drawn on the canvas.
    await page.evaluate(() => window.picnicShowDiagnostics(["Sound", "volume", "2 of 4"]));
    await page.getByRole("dialog").waitFor();
    for (const viewport of [PHONE_LANDSCAPE, PHONE_PORTRAIT]) {
      await phone.setViewport(viewport);
      await phone.advanceClock(0.5);
      await phone.takeScreenshot(`diagnostics-${viewport.width}`);
    }

    const text = await copyReport(phone);
    assert.match(text, /^Sound\n {2}volume: 2 of 4\n( {2}.*\n)* {2}mixer loaded: yes$/m);
    assert.match(text, /^Storage\n( {2}.*\n)* {2}used \(MB\): \d/m);
    assert.doesNotMatch(text, /Zyx|SECRET|Bears|127\.0\.0\.1/);
  }));
