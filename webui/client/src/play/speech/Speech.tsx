import "./speech.css";
import { signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import type { Wire } from "../../api";
import { Button, Dialog, Notice, SelectField, Switch } from "../../ui";
import { PUBLIC, type Session } from "../session";
import { type Announcement, News } from "./news";
import { chooseVoice, greet, needsTap, Speaker, voice, voices } from "./voice";

type Mode = Wire["Focus"]["speech"];

const MODE = "vedette.speech";
const CAPTION_TIME = 9000; // milliseconds
const CAPTIONS = 4;

// Kept for each tab, so that a TV window and the game's page on one laptop don't both speak.
const mode = signal((sessionStorage.getItem(MODE) ?? "off") as Mode);
const speaker = new Speaker();
// A screen that is passed round changes its session with its seat, and must carry on where it was.
let heard: { game: string; news: News } | undefined;

function choose(wanted: Mode) {
  const began = mode.value === "off";
  sessionStorage.setItem(MODE, (mode.value = wanted));
  speaker.hush();
  heard = undefined;
  if (began) greet();
}

/** Whether one player has this screen, and so may be told secrets through earphones. */
function usePersonal({ view }: Session) {
  return !useLocation().query.shared && view.seat !== PUBLIC;
}

/** Speaks and captions the game, if this screen has been chosen for that. */
export function Captions({ session }: { session: Session }) {
  const { view } = session;
  const personal = usePersonal(session);
  const speech = mode.value === "earphones" && !personal ? "aloud" : mode.value;
  const [shown, setShown] = useState<Announcement[]>([]);
  useLayoutEffect(() => session.want({ speech }), [session, speech]);
  useLayoutEffect(() => {
    if (speech === "off") return void (heard = undefined);
    if (heard?.game !== session.game)
      heard = { game: session.game, news: new News(view.log.at(-1)?.time ?? 0) };
    if (!view.announcements.length) return;
    const standing = view.announcements.filter(({ secret }) => !secret || speech === "earphones");
    const fresh = heard.news.from(standing);
    speaker.say(fresh, standing);
    const holds = (phrase: Announcement) => standing.some(({ text }) => text === phrase.text);
    setShown((last) =>
      fresh.length ? fresh.slice(-CAPTIONS) : last.every(holds) ? last : last.filter(holds),
    );
  }, [view, speech]);
  useEffect(() => {
    const timer = shown.length ? setTimeout(() => setShown([]), CAPTION_TIME) : undefined;
    return () => clearTimeout(timer);
  }, [shown]);
  const words = shown.map(({ text }) => text).join(" ");
  if (speech === "off" || !(words || needsTap.value)) return null;
  return (
    <p class="captions" role="log" aria-label="Captions">
      {words} {needsTap.value && <small>Tap anywhere to let this screen speak.</small>}
    </p>
  );
}

export function SpeechDialog({ session, onClose }: { session: Session; onClose: () => void }) {
  const personal = usePersonal(session);
  const speaking = mode.value !== "off";
  return (
    <Dialog title="Speech" onClose={onClose}>
      <Switch
        label="Speak on this screen"
        hint="Whose turn it is, the dice needed, moves and verdicts. It says only what everyone may know."
        value={speaking}
        onChange={(on) => choose(on ? "aloud" : "off")}
      />
      {speaking && personal && (
        <Switch
          label="I am wearing earphones"
          hint="It reads out this seat's secrets too."
          value={mode.value === "earphones"}
          onChange={(on) => choose(on ? "earphones" : "aloud")}
        />
      )}
      {voice.value ? (
        <SelectField
          label="Voice"
          value={voice.value.name}
          options={voices.value.map(({ name }) => [name, name])}
          onChange={chooseVoice}
        />
      ) : (
        <Notice>
          This browser has no English voice that works offline, so it gives captions and chimes.
        </Notice>
      )}
    </Dialog>
  );
}

export function SpeechButton({ session }: { session: Session }) {
  const [open, setOpen] = useState(false);
  const icon = mode.value === "off" ? "silent" : "speaker";
  return (
    <>
      <Button kind="quiet" icon={icon} label="Speech" onClick={() => setOpen(true)} />
      {open && <SpeechDialog session={session} onClose={() => setOpen(false)} />}
    </>
  );
}
