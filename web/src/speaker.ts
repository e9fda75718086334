// Owns the AudioContext in which the mixer runs, and replaces one that has stopped.
//
// After a call, a screen lock or an app switch, iOS can leave a context "interrupted", or "running"
// with a frozen clock. `resume()` revives neither, but a new context plays.

import type { MixerMessage } from "./mixer-messages.js";

/** How long the audio clock may stand still while sound is requested. */
const STALL_TIMEOUT_MS = 1000;
/** The timeout of a suspended context, which may have to wait for a Bluetooth link. */
const START_TIMEOUT_MS = 4000;
/** The most that one poll counts. A browser may not update the clock during a long frame. */
const MAX_POLL_INTERVAL_MS = 250;

function ignoreError(): void {}

export class Speaker {
  private readonly isSupported = "AudioWorkletNode" in globalThis;
  private moduleBytes: ArrayBuffer | undefined;
  private context: AudioContext | undefined;
  /** Resolves to undefined if the worklet fails to load. */
  private mixerNode: Promise<AudioWorkletNode | undefined> | undefined;
  /** Why `context` has failed. Only a new context clears it. */
  private failure: string | undefined;
  private isSoundRequested = false;
  /** True while the player's controller belongs to the mixer in `context`. */
  private isConnected = false;
  private lastPoll = { timeMs: 0, audioSeconds: 0 };
  private stalledMs = 0;
  /** The number of contexts that have failed since the mixer last ran. */
  private failureCount = 0;
  private isMixerLoaded = false;
  private contextCount = 0;
  private lastFailure = "none";

  constructor() {
    document.addEventListener("visibilitychange", () => this.updateContextState());
  }

  /** Sets the contents of workers/mixer.wasm, which `open` needs. */
  setMixerModule(moduleBytes: ArrayBuffer): void {
    this.moduleBytes = moduleBytes;
  }

  /** Starts the context. Call it from every tap: browsers allow that only in a user gesture. */
  unlock(): void {
    if (!this.isSupported) return;
    if (!this.context || this.context.state === "interrupted" || this.pollFailure())
      this.replaceContext();
    this.resumeContext();
  }

  /** Starts a silent mixer, or returns the reason why there is no sound. */
  open(): string | undefined {
    if (!this.isSupported) return "AudioWorklet is unavailable; it needs HTTPS";
    if (!this.moduleBytes) return "the mixer's module is not loaded";
    this.isSoundRequested = true;
    const failure = this.pollFailure();
    if (failure) this.failureCount++;
    if (failure || !this.context) this.replaceContext();
    this.updateContextState();
    // The first replacement usually plays, so a parent is told only if that has failed too.
    if (failure && this.failureCount > 1) return failure;
    this.resetMixer();
    this.isConnected = true;
    return undefined;
  }

  /** Forwards a controller's message. Both arguments are views of the player's memory. */
  sendMessage(header: Float64Array, samples: Float32Array): void {
    if (!this.isConnected) return;
    const copy = samples.slice();
    this.postMessage({ header: [...header], samples: copy }, [copy.buffer]);
  }

  /** Returns true if the player must reopen the speaker. It is called in every frame. */
  hasStopped(): boolean {
    return this.pollFailure() !== undefined || !this.isConnected;
  }

  close(): void {
    this.isSoundRequested = this.isConnected = false;
    this.resetMixer();
    this.updateContextState();
  }

  getDiagnostics(): Record<string, string | number | boolean> {
    const { context } = this;
    return {
      AudioWorklet: this.isSupported,
      "mixer loaded": this.isMixerLoaded,
      "contexts created": this.contextCount,
      "last failure": this.lastFailure,
      ...(context && {
        state: context.state,
        "clock (s)": Math.round(context.currentTime),
        "sample rate (Hz)": context.sampleRate,
        // Safari before 18.4 has no `outputLatency`.
        "latency (ms)": Math.round(1000 * (context.baseLatency + (context.outputLatency ?? 0))),
      }),
    };
  }

  private replaceContext(): void {
    // On iOS the playback session type ignores the ring/silent switch.
    const { audioSession } = navigator as { audioSession?: { type: string } };
    if (audioSession) audioSession.type = "playback";
    this.context?.close().catch(ignoreError);
    const context = (this.context = new AudioContext());
    this.contextCount++;
    this.isConnected = this.isMixerLoaded = false;
    this.failure = undefined;
    this.stalledMs = this.lastPoll.audioSeconds = 0;
    // An interruption can end in the suspended state.
    context.onstatechange = (): void => {
      if (context.state === "suspended" && this.shouldPlay()) this.resumeContext();
    };
    const recordError = (error: unknown): undefined => {
      if (context === this.context) this.failure = `the mixer failed: ${String(error)}`;
    };
    this.mixerNode = this.createMixerNode(context, recordError).catch(recordError);
  }

  private async createMixerNode(
    context: AudioContext,
    onError: (error: unknown) => void,
  ): Promise<AudioWorkletNode> {
    await context.audioWorklet.addModule(new URL("workers/mix.js", import.meta.url));
    const options = { numberOfInputs: 0, outputChannelCount: [2] };
    const node = new AudioWorkletNode(context, "mixer", options);
    node.onprocessorerror = ({ message }): void => onError(message);
    node.port.onmessage = ({ data }): void => onError(data);
    node.connect(context.destination);
    this.isMixerLoaded ||= context === this.context;
    return node;
  }

  private resetMixer(): void {
    if (this.moduleBytes) this.postMessage({ moduleBytes: this.moduleBytes });
  }

  /** Messages wait, in order, until the worklet has loaded. */
  private postMessage(message: MixerMessage, transfer: Transferable[] = []): void {
    void this.mixerNode?.then((node) => node?.port.postMessage(message, transfer));
  }

  private shouldPlay(): boolean {
    return this.isSoundRequested && !document.hidden;
  }

  private updateContextState(): void {
    if (this.shouldPlay()) this.resumeContext();
    else this.context?.suspend().catch(ignoreError);
  }

  private resumeContext(): void {
    // In WebKit, resuming an interrupted context is what freezes its clock.
    if (this.context?.state !== "interrupted") this.context?.resume().catch(ignoreError);
  }

  /** Reads the audio clock, and returns a description if the context has failed. */
  private pollFailure(): string | undefined {
    if (!this.context) return undefined;
    const { state, currentTime } = this.context;
    const timeMs = performance.now();
    if (currentTime !== this.lastPoll.audioSeconds) {
      this.stalledMs = 0;
      if (this.isMixerLoaded && !this.failure) this.failureCount = 0;
    } else if (this.shouldPlay()) {
      this.stalledMs += Math.min(timeMs - this.lastPoll.timeMs, MAX_POLL_INTERVAL_MS);
    }
    this.lastPoll = { timeMs, audioSeconds: currentTime };
    const isStarting = state === "suspended" || currentTime === 0;
    const hasStalled = this.stalledMs > (isStarting ? START_TIMEOUT_MS : STALL_TIMEOUT_MS);
    if (hasStalled) this.failure ??= `the audio clock stopped while ${state}`;
    this.lastFailure = this.failure ?? this.lastFailure;
    return this.failure;
  }
}
