// The AudioWorklet, which runs the mixer of app/audio-worklet on the browser's audio thread.

import type { MixerMessage } from "../mixer-messages.js";

interface MixerExports {
  memory: WebAssembly.Memory;
  reset_mixer(sampleRate: number): void;
  reserve_samples(sampleCount: number): number;
  execute_message(...header: number[]): void;
  mix_frames(frameCount: number): number;
}

// TypeScript has no library for AudioWorkletGlobalScope.
declare const sampleRate: number;
declare const AudioWorkletProcessor: new () => { port: MessagePort };
declare function registerProcessor(name: string, processor: typeof AudioWorkletProcessor): void;

class MixerProcessor extends AudioWorkletProcessor {
  private mixer: MixerExports | undefined;
  /** A view of the module's memory. It is reused, so that `process` makes no garbage. */
  private memory = new Float32Array();

  constructor() {
    super();
    this.port.onmessage = ({ data }: MessageEvent<MixerMessage>): void => {
      try {
        this.handleMessage(data);
      } catch (error) {
        // `processorerror` reports only the errors of `process`.
        this.port.postMessage(String(error));
      }
    };
  }

  process(_inputs: unknown, outputs: Float32Array[][]): boolean {
    const channels = outputs[0];
    if (!this.mixer || !channels?.[0] || !channels[1]) return true;
    const left = channels[0];
    const right = channels[1];
    let index = this.mixer.mix_frames(left.length) / Float32Array.BYTES_PER_ELEMENT;
    const memory = this.getMemory(this.mixer);
    for (let frame = 0; frame < left.length; frame++) {
      left[frame] = memory[index++] ?? 0;
      right[frame] = memory[index++] ?? 0;
    }
    return true;
  }

  private handleMessage(message: MixerMessage): void {
    if ("moduleBytes" in message) {
      this.mixer ??= new WebAssembly.Instance(new WebAssembly.Module(message.moduleBytes))
        .exports as unknown as MixerExports;
      this.mixer.reset_mixer(sampleRate);
    } else if (this.mixer) {
      const { header, samples } = message;
      const address = this.mixer.reserve_samples(samples.length);
      this.getMemory(this.mixer).set(samples, address / Float32Array.BYTES_PER_ELEMENT);
      this.mixer.execute_message(...header);
    }
  }

  private getMemory({ memory }: MixerExports): Float32Array {
    // Growing the memory detaches its buffer, which leaves the view empty.
    if (this.memory.length === 0) this.memory = new Float32Array(memory.buffer);
    return this.memory;
  }
}

registerProcessor("mixer", MixerProcessor);
