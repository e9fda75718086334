// Tests that the stage stays in the room while the phone turns away from the mat.

import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { BRAMBLE, EMPTY_SPOT, LANDSCAPE } from "./layout.js";
import { BOOK_POSITIONS, TestPhone, waitUntil } from "./phone.js";
import { callCamera, installSteppedCamera, loadRecording } from "./stepped-camera.js";
import { measureDifference, projectToScreen, readVideoFrames, simulateTurn } from "./video.js";

const VIDEO_PATH = path.resolve("build/turn.y4m");
/** The first frame of each segment of the simulator's turn.rs, and the frame count. */
const [FACING, LEAVING, AWAY, RETURNING, END] = [0, 45, 90, 135, 180];
/** The lens is covered from the first of these frames to the second, as the bears return. */
const [COVERED, UNCOVERED] = [160, 170];
/** The left and right of the screen, between the drawer and the tray. */
const SCREEN_HALVES = [
  [0, 100, 400, 290],
  [444, 100, 844, 290],
];
const BLACK_FRAME = Buffer.alloc(1.5 * 1280 * 720, 128).fill(16, 0, 1280 * 720);

test("the stage leaves the screen as the phone turns, plays on, and returns in its place", () =>
  TestPhone.use({ initScripts: [installSteppedCamera] }, async (phone) => {
    const { poses, samples } = simulateTurn(VIDEO_PATH);
    const frames = readVideoFrames(VIDEO_PATH);
    await phone.load();
    await loadRecording(phone.page, VIDEO_PATH, samples);
    fs.rmSync(VIDEO_PATH);
    const playUntilLine = async (start, end, text) => {
      await callCamera(phone.page, "startLoop", start, end);
      await phone.waitForLine(text);
      await callCamera(phone.page, "stopLoop");
    };
    /**
     * Waits until the fraction of each of `boxes` that differs from `frame` satisfies `predicate`.
     * No frame is played, so the pose is fixed, but a hint or a caption may pass.
     */
    const waitForCoverage = (name, frame, boxes, predicate) => {
      let coverages;
      return waitUntil(
        () => `${name}: coverages of ${coverages}`,
        async () => {
          const image = await phone.takeScreenshot(`room-${name}`);
          coverages = boxes.map((box) => measureDifference(image, frame, box, 1));
          return predicate(...coverages);
        },
      );
    };
    const waitForStageInPlace = (name, frameIndex, frame = frames[frameIndex]) => {
      const boxes = [BRAMBLE, EMPTY_SPOT]
        .map((point) => projectToScreen(LANDSCAPE, point, poses[frameIndex]))
        .map(([x, y]) => [x - 8, y - 8, x + 8, y + 8]);
      return waitForCoverage(name, frame, boxes, (bear, grass) => bear > 0.8 && grass < 0.3);
    };

    await phone.touch(BOOK_POSITIONS[0]);
    await playUntilLine(FACING, LEAVING, "Can you help");
    await waitForStageInPlace("facing", LEAVING - 1);

    await callCamera(phone.page, "playFrames", LEAVING, AWAY);
    // The mat is to the right, so only that half has anything drawn on it: the arrow.
    await waitForCoverage(
      "away",
      frames[AWAY - 1],
      SCREEN_HALVES,
      (left, right) => left < 0.02 && right > 0.02,
    );

    // A story whose mat is lost pauses after 2 s. This one goes on giving hints.
    await callCamera(phone.page, "playFrames", AWAY, AWAY + 1);
    await phone.advanceClock(3);
    phone.lineCursor = (await phone.getLines()).length;
    await callCamera(phone.page, "playFrames", AWAY + 1, RETURNING);
    await playUntilLine(AWAY, RETURNING, "");

    // Only the gyroscope can move the stage while the lens is covered.
    await callCamera(phone.page, "playFrames", RETURNING, COVERED);
    await callCamera(phone.page, "playFrames", COVERED, UNCOVERED, true);
    await waitForStageInPlace("covered", UNCOVERED - 1, BLACK_FRAME);
    await callCamera(phone.page, "playFrames", UNCOVERED, END);
    await waitForStageInPlace("returned", END - 1);
  }));
