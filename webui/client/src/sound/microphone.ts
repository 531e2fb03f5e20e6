import { toast } from "../ui";

export interface Piece {
  stream: string;
  rate: number;
  first: number;
  age: number;
}

// A hall's talk comes from all round the table, and a call's filters would take it for noise.
const WANTED = { channelCount: 1, echoCancellation: false, noiseSuppression: false };
const OLDEST = 20; // seconds for which a piece waits for the Wi-Fi

/** Sends the microphone's sound in order, until the function that it gives is called. */
export function listen(send: (piece: Piece, samples: Blob) => Promise<unknown>): () => void {
  const stopped = new AbortController();
  open(send, stopped.signal).catch(() => {
    if (!stopped.signal.aborted)
      toast("The browser gives no microphone. Allow it in this site's settings, beside the address.", "bad");
  });
  return () => stopped.abort();
}

async function open(send: (piece: Piece, samples: Blob) => Promise<unknown>, stopped: AbortSignal) {
  const media = await navigator.mediaDevices.getUserMedia({ audio: WANTED });
  const context = new AudioContext();
  const close = () => {
    media.getTracks().forEach((track) => track.stop());
    void context.close();
  };
  if (stopped.aborted) return close();
  stopped.addEventListener("abort", close);
  await context.audioWorklet.addModule("/static/worklet.js");
  const node = new AudioWorkletNode(context, "pieces", { numberOfOutputs: 0 });
  const [stream, rate] = [crypto.randomUUID(), context.sampleRate];
  let sending: Promise<unknown> = Promise.resolve();
  node.port.onmessage = ({ data }: MessageEvent<{ first: number; samples: Int16Array<ArrayBuffer> }>) => {
    sending = sending.then(() => {
      const age = context.currentTime - data.first / rate;
      if (stopped.aborted || age > OLDEST) return;
      // A lost piece is a moment's silence, and any trouble with the line shows elsewhere.
      return send({ stream, rate, first: data.first, age }, new Blob([data.samples])).catch(() => undefined);
    });
  };
  context.createMediaStreamSource(media).connect(node);
  await context.resume();
}
