import type { Announcement } from "./news";

type Chime = NonNullable<Announcement["chime"]>;

/** In hertz. Rising is good, and falling is bad. */
const NOTES: Record<Chime, number[]> = { turn: [587], dice: [784], good: [659, 880], bad: [392, 294] };
const GAP = 0.11; // seconds between notes
const FADE = 0.35;
const LOUDNESS = 0.07;

let audio: AudioContext | undefined;

/** Gives the milliseconds after which a voice may come in. */
export function chime(kind: Chime): number {
  audio ??= new AudioContext();
  // Until the page has been tapped, notes would pile up and then all sound together.
  if (audio.state !== "running" && !navigator.userActivation?.hasBeenActive) return 0;
  void audio.resume();
  for (const [number, frequency] of NOTES[kind].entries()) {
    const start = audio.currentTime + number * GAP;
    const [tone, level] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0 })];
    level.gain.setValueAtTime(0, start).linearRampToValueAtTime(LOUDNESS, start + 0.01);
    level.gain.exponentialRampToValueAtTime(0.001, start + FADE);
    tone.connect(level).connect(audio.destination);
    tone.start(start);
    tone.stop(start + FADE);
  }
  return 1000 * GAP * (NOTES[kind].length + 1);
}
