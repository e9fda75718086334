// The messages from the page to the AudioWorklet, which replies only with the text of an error.

/**
 * `moduleBytes` replaces the mixer with a silent one. It is not a `WebAssembly.Module`, so that
 * nothing depends on a browser cloning one into a worklet. `header` and `samples` are a message of
 * app/audio/src/remote.rs.
 */
export type MixerMessage =
  { moduleBytes: ArrayBuffer } | { header: number[]; samples: Float32Array };
