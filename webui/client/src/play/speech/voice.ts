import { computed, signal } from "@preact/signals";
import { chime } from "./chimes";
import type { Announcement } from "./news";

const CHOSEN = "vedette.voice";
const RATE = 1.1;
/** Milliseconds. Browsers now and then never say that they have finished. */
const longest = (text: string) => 3000 + 120 * text.length;

const synthesis = globalThis.speechSynthesis as SpeechSynthesis | undefined;

/** The others would send every phrase to a server, and be silent in a hall. */
const offline = () =>
  synthesis?.getVoices().filter((each) => each.localService && /^en\b/.test(each.lang.replace("_", "-"))) ??
  [];

export const voices = signal(offline());
synthesis?.addEventListener("voiceschanged", () => (voices.value = offline()));

const chosen = signal(localStorage.getItem(CHOSEN));
export const chooseVoice = (name: string) => localStorage.setItem(CHOSEN, (chosen.value = name));

export const voice = computed(() => {
  const all = voices.value;
  return (
    all.find(({ name }) => name === chosen.value) ??
    all.find((each) => each.default) ??
    all.find(({ lang }) => lang === navigator.language) ??
    all[0]
  );
});

/** A browser stays silent after a reload, until the page is tapped. */
export const needsTap = signal(false);
addEventListener("click", () => {
  if (needsTap.value) greet();
  needsTap.value = false;
});

const utter = (text: string, by: SpeechSynthesisVoice) =>
  Object.assign(new SpeechSynthesisUtterance(text), { voice: by, lang: by.lang, rate: RATE });

/** Call it within a tap. An iPhone lets a page speak only if its first phrase starts in one. */
export function greet() {
  if (voice.value) synthesis!.speak(utter("Speech is on.", voice.value));
}

/** Says one phrase at a time, and drops what the game has overtaken. */
export class Speaker {
  private queue: Announcement[] = [];
  private saying?: { phrase: Announcement; utterance?: SpeechSynthesisUtterance };
  private timer?: number;

  /** `standing` are all that still hold. */
  say(fresh: Announcement[], standing: Announcement[]) {
    const holds = (phrase: Announcement) =>
      standing.some((each) => (phrase.time ? each.text === phrase.text : each.key === phrase.key));
    this.queue = [...this.queue.filter(holds), ...fresh];
    if (!this.saying || !holds(this.saying.phrase)) this.cutShort();
  }

  hush() {
    this.say([], []);
  }

  private cutShort() {
    const cut = this.saying;
    this.saying = undefined;
    if (cut?.utterance) synthesis?.cancel();
    this.next();
  }

  private next() {
    clearTimeout(this.timer);
    const phrase = this.queue.shift();
    this.saying = phrase && { phrase };
    if (!phrase) return;
    const wait = phrase.chime && !phrase.secret ? chime(phrase.chime) : 0;
    this.timer = setTimeout(() => this.speak(), wait);
  }

  private speak() {
    const saying = this.saying!;
    if (!voice.value) return this.next();
    const utterance = (saying.utterance = utter(saying.phrase.text, voice.value));
    utterance.onend = () => this.saying === saying && this.next();
    utterance.onerror = ({ error }) => {
      if (error === "not-allowed") needsTap.value = true;
      if (this.saying === saying) this.next();
    };
    this.timer = setTimeout(() => this.cutShort(), longest(saying.phrase.text));
    synthesis!.speak(utterance);
  }
}
