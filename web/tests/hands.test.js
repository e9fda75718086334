// Tests that a real hand in the camera's frames gives story inputs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { PAGED_BOOK_POSITIONS, TestPhone } from "./phone.js";
import { callCamera, installSteppedCamera, loadRecording } from "./stepped-camera.js";
import { simulateHand } from "./video.js";

const VIDEO_PATH = path.resolve("build/hand.y4m");
/** The first frame of each segment of the simulator's hand.rs, and the frame count. */
const [EMPTY, ARRIVING, RESTING, LEAVING, END] = [0, 30, 60, 90, 120];
const STORY = `Title: Peekaboo
Spots:
    middle: 0, 0
Characters:
    Ann: bear, size 0.27, at middle

Dialogue: Main
Starts: at the beginning
Ann: Hide me!
(Wait until Ann is covered.)
Ann: Where am I?
(Wait until Ann is uncovered.)
Ann: Here I am!
The end
`;

/** Returns the bytes of a pack of `STORY`. */
function createPack() {
  const directory = fs.mkdtempDisposableSync(path.join(os.tmpdir(), "picnic-story-"));
  const storyDirectory = path.join(directory.path, "peekaboo");
  fs.mkdirSync(storyDirectory);
  fs.writeFileSync(path.join(storyDirectory, "story.txt"), STORY);
  const packPath = `${storyDirectory}.picnic`;
  execFileSync(process.env.PICNIC, ["pack", storyDirectory, "--output", packPath]);
  const bytes = fs.readFileSync(packPath);
  directory.remove();
  return bytes;
}

test("a hand in the camera's frames covers and uncovers a character", () =>
  TestPhone.use({ initScripts: [installSteppedCamera] }, async (phone) => {
    const pack = createPack();
    simulateHand(VIDEO_PATH);
    await phone.load();
    await phone.waitForReload(() => phone.dropFile("peekaboo.picnic", pack));
    await loadRecording(phone.page, VIDEO_PATH, []);
    fs.rmSync(VIDEO_PATH);
    /** Loops the frames from `start` to before `end` until the promise from `wait` resolves. */
    const loopFrames = async (start, end, wait) => {
      await callCamera(phone.page, "startLoop", start, end);
      await wait();
      await callCamera(phone.page, "stopLoop");
    };
    const hasLine = async (text) => (await phone.getLines()).some((line) => line.includes(text));

    await phone.touch(PAGED_BOOK_POSITIONS[0]);
    await loopFrames(EMPTY, ARRIVING, () => phone.waitForLine("Hide me!"));
    await loopFrames(EMPTY, ARRIVING, () => phone.advanceClock(4));
    assert.ok(!(await hasLine("covers Ann")), "the empty mat gave a covering");

    await callCamera(phone.page, "playFrames", ARRIVING, RESTING);
    await loopFrames(RESTING, LEAVING, () => phone.waitForLine(" covers Ann"));
    await loopFrames(RESTING, LEAVING, () => phone.waitForLine("Where am I?"));
    await phone.takeScreenshot("hand-covering");
    await loopFrames(RESTING, LEAVING, () => phone.advanceClock(4));
    assert.ok(!(await hasLine("uncovers Ann")), "the resting hand gave an uncovering");

    await callCamera(phone.page, "playFrames", LEAVING, END);
    await loopFrames(EMPTY, ARRIVING, () => phone.waitForLine("uncovers Ann"));
    await loopFrames(EMPTY, ARRIVING, () => phone.waitForLine("Here I am!"));
  }));
