// Runs on the browser's audio thread, and hands the microphone's samples to the page half a second at a time.
declare const sampleRate: number;
declare const currentFrame: number;
declare function registerProcessor(name: string, processor: unknown): void;
declare class AudioWorkletProcessor {
  port: MessagePort;
}

class Pieces extends AudioWorkletProcessor {
  private samples = new Int16Array(sampleRate);
  private first = 0;
  private filled = 0;

  process([input]: Float32Array[][]) {
    const block = input?.[0];
    if (this.filled && (this.filled >= sampleRate / 2 || this.first + this.filled !== currentFrame)) {
      this.port.postMessage({ first: this.first, samples: this.samples.slice(0, this.filled) });
      this.filled = 0;
    }
    if (!this.filled) this.first = currentFrame;
    block?.forEach((level) => (this.samples[this.filled++] = Math.max(-1, Math.min(1, level)) * 32767));
    return true;
  }
}

registerProcessor("pieces", Pieces);
export {};
