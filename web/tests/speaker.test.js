// Tests of the speaker's recovery, with a stand-in for WebKit's AudioContext on a manual clock.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as flushPromises } from "node:timers/promises";
import { Speaker } from "../src/speaker.ts";

const FRAME_MS = 50;

/**
 * An iPhone, and the player's `RetryingSpeaker`. As GetStream/stream-video-js#2249 reports,
 * `resume()` rejects while interrupted and leaves the context suspended, and the next `resume()`
 * leaves it running with a frozen clock. A context starts only in a tap or while the camera is on.
 */
class FakePhone {
  contexts = [];
  timeMs = 0;
  isInCall = false;
  isInTap = false;
  isCapturing = true;
  isOffline = false;
  /** True while the player would show its notice of no sound. */
  hasNotice = false;

  constructor(t, { hasAudioWorklet = true } = {}) {
    t.mock.method(performance, "now", () => this.timeMs);
    globalThis.document = Object.assign(new EventTarget(), { hidden: false });
    globalThis.AudioContext = FakeContext.bind(null, this);
    if (hasAudioWorklet) globalThis.AudioWorkletNode = FakeWorkletNode;
    else delete globalThis.AudioWorkletNode;
    this.speaker = new Speaker();
  }

  /** Taps a story on the shelf, and then starts the player. */
  async start() {
    this.tap();
    await this.run(0.2, () => {});
    this.speaker.setMixerModule(new ArrayBuffer(8));
    this.open();
    await this.run(2);
  }

  open() {
    this.nextAttemptMs = this.timeMs + 1000;
    this.hasNotice = this.speaker.open() !== undefined;
  }

  reopenIfFailed() {
    if (this.timeMs < this.nextAttemptMs || (!this.hasNotice && !this.speaker.hasStopped())) return;
    this.speaker.close();
    this.open();
  }

  /** Runs frames for `seconds`, and returns true if the notice was due in any of them. */
  async run(seconds, updatePlayer = () => this.reopenIfFailed()) {
    let hadNotice = false;
    for (let index = 0; index < (1000 * seconds) / FRAME_MS; index++) {
      this.timeMs += FRAME_MS;
      for (const context of this.contexts)
        if (context.isRendering()) context.currentTime += FRAME_MS / 1000;
      updatePlayer();
      hadNotice ||= this.hasNotice;
      await flushPromises();
    }
    return hadNotice;
  }

  tap() {
    this.isInTap = true;
    this.speaker.unlock();
    this.isInTap = false;
  }

  setHidden(hidden) {
    document.hidden = hidden;
    document.dispatchEvent(new Event("visibilitychange"));
  }

  /** Sends a command, and returns true if it reaches a mixer that is rendering. */
  async isAudible() {
    const header = [1, this.timeMs];
    this.speaker.sendMessage(Float64Array.from(header), new Float32Array());
    await flushPromises();
    const isHeard = (context) =>
      context.isRendering() &&
      context.messages[0]?.moduleBytes &&
      String(context.messages.at(-1).header) === String(header);
    return this.contexts.some(isHeard);
  }
}

class FakeContext {
  state = "suspended";
  currentTime = 0;
  messages = [];

  constructor(phone) {
    this.phone = phone;
    phone.contexts.push(this);
    this.audioWorklet = {
      addModule: async () => assert.ok(!phone.isOffline, "cannot load the worklet"),
    };
  }

  isRendering() {
    return this.state === "running" && !this.isFrozen;
  }

  setState(state) {
    if (this.state === "closed" || this.state === state) return;
    this.state = state;
    queueMicrotask(() => this.onstatechange?.());
  }

  async resume() {
    if (this.state === "interrupted") {
      this.isFrozen = true;
      this.setState("suspended");
      throw new DOMException("Failed to start the audio device", "InvalidStateError");
    }
    this.mayStart ||= this.phone.isInTap || this.phone.isCapturing;
    if (this.mayStart) this.setState(this.phone.isInCall ? "interrupted" : "running");
  }

  async suspend() {
    if (this.state !== "interrupted") this.setState("suspended");
  }

  async close() {
    this.setState("closed");
  }
}

class FakeWorkletNode {
  constructor(context) {
    this.port = { postMessage: (message) => context.messages.push(message) };
  }

  connect() {}
}

async function startPhone(t) {
  const phone = new FakePhone(t);
  await phone.start();
  assert.ok(await phone.isAudible());
  return phone;
}

function getStates(phone) {
  return phone.contexts.map(({ state }) => state);
}

test("the context of a tap before the player exists lasts through long frames and pauses", async (t) => {
  const phone = await startPhone(t);
  // Firefox updates `currentTime` only between tasks.
  phone.timeMs += 10_000;
  assert.equal(phone.speaker.hasStopped(), false);
  phone.setHidden(true);
  await phone.run(30);
  assert.deepEqual(getStates(phone), ["suspended"]);
  phone.setHidden(false);
  phone.tap();
  assert.equal(await phone.run(30), false);
  assert.deepEqual(getStates(phone), ["running"]);
  assert.ok(await phone.isAudible());
});

test("a context that stays interrupted after a call is replaced without a tap", async (t) => {
  const phone = await startPhone(t);
  phone.contexts[0].setState("interrupted");
  phone.setHidden(true);
  phone.speaker.close();
  await phone.run(60, () => {});
  phone.setHidden(false);
  phone.open();
  assert.equal(await phone.run(2.5), false);
  assert.ok(await phone.isAudible());
  assert.deepEqual(getStates(phone), ["closed", "running"]);
  assert.ok(!phone.contexts[0].isFrozen, "resume() was called while interrupted");
});

test("a running context with a frozen clock is replaced", async (t) => {
  const phone = await startPhone(t);
  for (let callIndex = 0; callIndex < 3; callIndex++) {
    phone.contexts.at(-1).isFrozen = true;
    assert.equal(await phone.run(1.5), false);
    assert.ok(await phone.isAudible());
    await phone.run(2);
  }
  assert.deepEqual(getStates(phone), ["closed", "closed", "closed", "running"]);
  assert.equal(
    phone.speaker.getDiagnostics()["last failure"],
    "the audio clock stopped while running",
  );
});

test("an interruption that ends suspended resumes the same context", async (t) => {
  const phone = await startPhone(t);
  phone.contexts[0].setState("interrupted");
  await phone.run(0.5);
  phone.contexts[0].setState("suspended");
  await phone.run(0.1);
  assert.ok(await phone.isAudible());
  assert.equal(phone.contexts.length, 1);
});

test("without the camera, the notice shows until a tap restores the sound", async (t) => {
  const phone = await startPhone(t);
  phone.isCapturing = false;
  phone.contexts[0].isFrozen = true;
  assert.equal(await phone.run(8), true);
  assert.equal(await phone.isAudible(), false);
  phone.tap();
  await phone.run(1.1);
  assert.ok(await phone.isAudible());
  assert.equal(await phone.run(10), false);
});

test("a tap replaces an interrupted context at once", async (t) => {
  const phone = await startPhone(t);
  phone.isCapturing = false;
  phone.contexts[0].setState("interrupted");
  phone.tap();
  await phone.run(0.1);
  assert.ok(await phone.isAudible());
});

for (const [name, flag] of [
  ["a call with the page in view", "isInCall"],
  ["a failure to load the worklet", "isOffline"],
]) {
  test(`${name} shows the notice, and the sound returns after it`, async (t) => {
    const phone = await startPhone(t);
    phone[flag] = true;
    phone.contexts[0].setState("interrupted");
    assert.equal(await phone.run(20), true);
    phone[flag] = false;
    await phone.run(7);
    assert.ok(await phone.isAudible());
    assert.equal(getStates(phone).filter((state) => state !== "closed").length, 1);
  });
}

test("a closed speaker is silenced and drops commands, even after a tap", async (t) => {
  const phone = await startPhone(t);
  phone.speaker.close();
  phone.tap();
  assert.equal(await phone.isAudible(), false);
  assert.ok(phone.contexts[0].messages.at(-1).moduleBytes);
});

test("without AudioWorklet, the speaker gives the reason and creates no context", async (t) => {
  const phone = new FakePhone(t, { hasAudioWorklet: false });
  await phone.start();
  assert.match(phone.speaker.open(), /AudioWorklet is unavailable/);
  assert.deepEqual(phone.contexts, []);
});
