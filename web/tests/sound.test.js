// Tests of the site's real audio output.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BOOK_POSITIONS, TestPhone } from "./phone.js";
import {
  CLIP_SAMPLE_RATE,
  captureSpeech,
  correlate,
  findBestMatch,
  installSpeechCapture,
} from "./speech-capture.js";

test("speech has no gap while the main thread stalls for over 500 ms", () =>
  TestPhone.use(
    {
      camera: "missing",
      isGzipHost: true,
      initScripts: [installSpeechCapture],
      hasFastClock: false,
    },
    async (phone) => {
      await phone.load();
      await phone.page.evaluate(() => (window.speechCapture.isSpeechOnly = true));
      await phone.touch(BOOK_POSITIONS[0]);
      await phone.waitForCondition("sound", () => window.observed.peakAmplitude > 0.05);
      const { clip, samples } = await captureSpeech(phone);
      assert.ok(samples.length > 0.5 * CLIP_SAMPLE_RATE);

      const { paddedClip, ...best } = findBestMatch(samples, clip);
      assert.ok(best.correlation > 0.9, `correlation is ${best.correlation}`);
      // One offset and gain must fit every voiced 10 ms block. A gap would silence or shift some.
      const BLOCK_SIZE = CLIP_SAMPLE_RATE / 100;
      let voicedBlockCount = 0;
      for (let start = 0; start + BLOCK_SIZE <= samples.length; start += BLOCK_SIZE) {
        const block = correlate(samples, paddedClip, best.offset, start, start + BLOCK_SIZE);
        if (Math.sqrt(block.clipPower / BLOCK_SIZE) < 0.02) continue;
        voicedBlockCount++;
        const ratio = block.samplePower / block.clipPower / (best.samplePower / best.clipPower);
        assert.ok(ratio > 0.4 && ratio < 2, `relative power at sample ${start} is ${ratio}`);
      }
      assert.ok(voicedBlockCount >= 10, `${voicedBlockCount} blocks are voiced`);
    },
  ));

test("the player plays on a new context after the audio clock freezes", () =>
  TestPhone.use(
    { camera: "missing", isGzipHost: true, initScripts: [installSpeechCapture] },
    async (phone) => {
      await phone.load();
      await phone.touch(BOOK_POSITIONS[0]);
      await phone.waitForCondition("sound", () => window.observed.peakAmplitude > 0.05);
      // As on an iPhone after a call: the state says "running", but nothing is rendered.
      await phone.page.evaluate(async () => {
        const context = [...window.observed.audioContexts].at(-1);
        Object.defineProperty(context, "state", { value: "running" });
        context.resume = async () => {};
        await context.suspend();
        window.frozenContext = context;
      });
      await phone.waitForCondition("sound from a new context", () => {
        const { analyser } = window.speechCapture;
        const output = new Float32Array(analyser.fftSize);
        analyser.getFloatTimeDomainData(output);
        return analyser.context !== window.frozenContext && Math.max(...output) > 0.01;
      });
    },
  ));

test("without AudioWorklet the story plays, and the player reports that there is no sound", () =>
  TestPhone.use(
    {
      camera: "missing",
      isGzipHost: true,
      initScripts: [() => void delete window.AudioWorkletNode],
    },
    async (phone) => {
      const messages = [];
      phone.page.on("console", (message) => messages.push(message.text()));
      await phone.load();
      await phone.touch(BOOK_POSITIONS[0]);
      await phone.waitForLine("And I'm Pip");
      await phone.takeScreenshot("no-sound");
      assert.match(messages.join("\n"), /cannot open the audio output: AudioWorklet/);
    },
  ));
