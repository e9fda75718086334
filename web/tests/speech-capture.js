// Captures speech at the audio output, and compares it with a clip.

export const CLIP_SAMPLE_RATE = 24_000;

/**
 * Runs in the page. After `window.speechCapture.isArmed` is set, it blocks the main thread during
 * the next long line, and stores that line's clip and the output from inside the stall.
 * `isSpeechOnly` drops the music and the effects, which would mask the line.
 */
export function installSpeechCapture() {
  const capture = (window.speechCapture = {});
  const { connect } = AudioNode.prototype;
  AudioNode.prototype.connect = function (destination) {
    if (destination instanceof AudioDestinationNode)
      connect.call(this, (capture.analyser = new AnalyserNode(this.context, { fftSize: 32768 })));
    return connect.call(this, destination);
  };
  const stallMainThread = (clip) => {
    const { analyser } = capture;
    const { context } = analyser;
    const output = new Float32Array(analyser.fftSize);
    const stallSeconds = output.length / context.sampleRate + 0.1;
    // Chromium updates the audio clock within a task, so the stall's length is exact under any load.
    for (const end = context.currentTime + stallSeconds; context.currentTime < end;);
    analyser.getFloatTimeDomainData(output);
    capture.result = { clip: [...clip], output: [...output], sampleRate: context.sampleRate };
  };
  // The opcode and the sound kind of app/audio/src/remote.rs.
  const [PLAY, SPEECH] = [1, 3];
  let lastClip;
  const { postMessage } = MessagePort.prototype;
  MessagePort.prototype.postMessage = function (message, transfer) {
    const { header, samples } = message ?? {};
    if (capture.isSpeechOnly && header?.[0] === PLAY && header[4] !== SPEECH) return;
    if (samples?.length) lastClip = samples.slice();
    if (
      capture.isArmed &&
      header?.[0] === PLAY &&
      header[4] === SPEECH &&
      lastClip.length > 40_000
    ) {
      capture.isArmed = false;
      // A timer could fire after a slow frame, when the line is over.
      queueMicrotask(stallMainThread.bind(null, lastClip));
    }
    postMessage.call(this, message, transfer);
  };
}

/** Returns the normalised correlation of `samples[start..end]` with `clip` from `offset` on. */
export function correlate(samples, clip, offset, start = 0, end = samples.length) {
  let [product, samplePower, clipPower] = [0, 0, 0];
  for (let index = start; index < end; index++) {
    product += samples[index] * clip[offset + index];
    samplePower += samples[index] ** 2;
    clipPower += clip[offset + index] ** 2;
  }
  return { correlation: product / Math.sqrt(samplePower * clipPower) || 0, samplePower, clipPower };
}

/** Returns the next long line's `clip`, and `samples` of the output at `CLIP_SAMPLE_RATE`. */
export async function captureSpeech(phone) {
  await phone.page.evaluate(() => (window.speechCapture.isArmed = true));
  const { clip, output, sampleRate } = await phone.waitForCondition(
    "a line during a stall",
    () => window.speechCapture.result,
  );
  const step = sampleRate / CLIP_SAMPLE_RATE;
  const samples = Float32Array.from(
    { length: Math.floor(output.length / step) },
    (_, index) => output[Math.floor(index * step)],
  );
  return { clip, samples };
}

/** Returns the `offset` in `paddedClip` at which `samples` correlate best, with that match. */
export function findBestMatch(samples, clip) {
  const paddedClip = new Float32Array(clip.length + 2 * samples.length);
  paddedClip.set(clip, samples.length);
  let best = { correlation: 0 };
  for (let offset = 0; offset < clip.length + samples.length; offset++) {
    const match = correlate(samples, paddedClip, offset);
    if (match.correlation > best.correlation) best = { ...match, offset };
  }
  return { ...best, paddedClip };
}
