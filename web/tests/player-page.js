// The steps that a test takes in any browser: loading the site, waiting and taking screenshots.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PNG } from "pngjs";

/** Timeout of each wait. It only ends a test that has already failed. */
export const TIMEOUT_MS = Number(process.env.PICNIC_TEST_TIMEOUT_MS ?? 240_000);

export async function waitUntil(description, predicate) {
  for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await sleep(100)) {
    const result = await predicate();
    if (result) return result;
  }
  assert.fail(
    `timed out after ${TIMEOUT_MS} ms waiting for: ${typeof description === "function" ? description() : description}`,
  );
}

/**
 * A page with the scripts of page-hooks.js. `page` needs only `goto` and `evaluate`. A subclass
 * provides `touch(...points)`, in viewport CSS pixels, and `captureScreenshot()`.
 */
export class PlayerPage {
  errors = [];
  lineCursor = 0;
  hasFastClock = true;
  screenshotDirectory = "screenshots";

  constructor(site, page) {
    Object.assign(this, { site, page });
  }

  /** Fails if the driver or the page's own log, where it has one, has recorded an error. */
  async assertNoErrors() {
    assert.deepEqual(this.errors, []);
    assert.deepEqual(await this.page.evaluate(() => window.loggedErrors ?? []), []);
  }

  /** Waits until `predicate` is true in the page, and fails at the first page error. */
  waitForCondition(description, predicate, argument) {
    return waitUntil(description, async () => {
      await this.assertNoErrors();
      return this.page.evaluate(predicate, argument);
    });
  }

  /** Waits until a newly loaded page's player has rendered its first frames. */
  async waitForPlayer() {
    this.lineCursor = 0;
    await this.waitForCondition(
      "the opening screen",
      () => document.body?.dataset.state === "playing" && window.renderControl.frameCount > 5,
    );
    assert.ok(
      await this.page.evaluate(() => window.playerClock.isInstalled),
      "the player was instantiated without the test clock",
    );
  }

  /** Opens the site, with `parameters` added to its query, and waits for the player. */
  async load(parameters = {}) {
    const query = new URLSearchParams({ seed: 1, quality: "high", ...parameters });
    await this.page.goto(`${this.site.origin}/?${query}${this.site.fragment ?? ""}`);
    await this.waitForPlayer();
  }

  getLines() {
    return this.page.evaluate(() => window.observed.lines);
  }

  /**
   * Runs the player's clock fast until the promise from `wait` settles. The page ends that sooner,
   * in the exact frame, at a line after the cursor that contains `text`, or at `playedSeconds`.
   */
  async fastForward(wait, { text, playedSeconds } = {}) {
    if (!this.hasFastClock) return wait();
    await this.page.evaluate(
      ([cursor, text, playedSeconds]) =>
        window.playerClock.startFastForward(
          () =>
            window.playerClock.playedSeconds >= playedSeconds ||
            (text && window.observed.lines.slice(cursor).some((line) => line.includes(text))),
        ),
      [this.lineCursor, text, playedSeconds],
    );
    const result = await wait();
    await this.page.evaluate(() => window.playerClock.stopFastForward());
    return result;
  }

  /** Waits until the player has played `seconds` more. It must be awake. */
  async advanceClock(seconds) {
    const playedSeconds =
      seconds + (await this.page.evaluate(() => window.playerClock.playedSeconds));
    const isReached = (value) => window.playerClock.playedSeconds >= value;
    await this.fastForward(
      () => this.waitForCondition(`${seconds} s of play`, isReached, playedSeconds),
      { playedSeconds },
    );
  }

  /** Waits for 60 consecutive animation frames without a draw call. */
  waitForIdleRendering() {
    return this.fastForward(() =>
      this.waitForCondition("rendering to stop", async () => {
        const before = window.renderControl.drawCount;
        for (let frame = 0; frame < 60 && window.renderControl.drawCount === before; frame++)
          await new Promise(requestAnimationFrame);
        return window.renderControl.drawCount === before;
      }),
    );
  }

  /** Waits for the next transcript line that contains `text`. */
  async waitForLine(text) {
    let lines = [];
    const findLine = async () => {
      await this.assertNoErrors();
      lines = await this.getLines();
      const matchIndex = lines.slice(this.lineCursor).findIndex((line) => line.includes(text));
      this.lineCursor += matchIndex + 1;
      return matchIndex >= 0;
    };
    await this.fastForward(() => waitUntil(() => `${text}, after\n${lines.join("\n")}`, findLine), {
      text,
    });
  }

  countLiveCameras() {
    return this.page.evaluate(
      () => window.observed.tracks.filter((item) => item.readyState === "live").length,
    );
  }

  drag(from, to) {
    const step = (_, index) => from.map((start, axis) => start + ((to[axis] - start) * index) / 6);
    return this.touch(...Array.from({ length: 7 }, step));
  }

  /** Draws one frame, saves it as `name`, and returns its device pixels. */
  async takeScreenshot(name) {
    await this.page.evaluate(() => window.renderControl?.drawFrame());
    const bytes = await this.captureScreenshot();
    fs.mkdirSync(this.screenshotDirectory, { recursive: true });
    fs.writeFileSync(path.join(this.screenshotDirectory, `${name}.png`), bytes);
    return PNG.sync.read(bytes);
  }
}
