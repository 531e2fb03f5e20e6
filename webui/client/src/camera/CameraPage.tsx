import "./camera.css";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Wire } from "../api";
import { worded } from "../prepare/units";
import { SoundSign } from "../sound/SoundSign";
import { Badge, Button, Empty, Notice, SelectField, Switch, toast } from "../ui";
import { delivery } from "./delivery";
import { Sender } from "./sender";

const DARKEN_AFTER = 120_000; // milliseconds without a touch
const LEAST_CARDS = 4;

/** What a phone gets from a camera's QR code. */
export function CameraPage() {
  const video = useRef<HTMLVideoElement>(null);
  const [sender, setSender] = useState<Sender>();
  useLayoutEffect(() => {
    const made = new Sender(video.current!);
    document.title = "Camera · Vedette";
    setSender(made);
    // Chrome throws a hidden page away when memory is short, and loads it again on waking.
    if ("wasDiscarded" in document && document.wasDiscarded) void made.start();
    // A new code that opens in this tab changes only the hash, and loads nothing.
    const rescanned = () => (made.trouble.value = "");
    addEventListener("hashchange", rescanned);
    return () => {
      removeEventListener("hashchange", rescanned);
      made.stop();
    };
  }, []);
  const running = sender?.running.value;
  return (
    <div class={running ? "camera-page running" : "camera-page"}>
      <div class="camera-view">
        <video ref={video} muted playsInline aria-label="What this phone sees" />
        {running && <Ticks sender={sender} />}
      </div>
      {sender && (running ? <Controls sender={sender} /> : <Welcome sender={sender} />)}
      {sender?.listening.value && <SoundSign />}
    </div>
  );
}

function Welcome({ sender }: { sender: Sender }) {
  return (
    <main class="camera-welcome">
      <Empty icon="camera" title="This phone will watch the table">
        <p>
          Fix it on its side, as high as you can, where its back camera sees the whole table. Plug it in: a
          game outlasts a battery.
        </p>
        {isSecureContext && navigator.mediaDevices ? (
          <Button kind="primary" icon="camera" onClick={() => sender.start()}>
            Start camera
          </Button>
        ) : (
          <Notice tone="bad">This browser gives no camera here. Scan the code into Safari or Chrome.</Notice>
        )}
        <div role="alert">{sender.trouble.value && <Notice tone="bad">{sender.trouble.value}</Notice>}</div>
        <small>Its pictures go to the umpire's laptop, and nowhere else.</small>
      </Empty>
    </main>
  );
}

/** The judgement of the newest picture, unless the phone has been turned since. */
function currentAim(sender: Sender): Wire["PhoneAim"] | null {
  const judged = sender.secondAngle.value ? null : sender.aim.value;
  return judged && judged.aim.size[0] === sender.sending.value?.size[0] ? judged : null;
}

function Ticks({ sender }: { sender: Sender }) {
  const aim = currentAim(sender)?.aim;
  if (!aim) return null;
  const [width, height] = aim.size;
  const unit = Math.max(width, height) / 400;
  return (
    <svg viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
      {aim.anchors.map(({ corners }) => {
        const middle = (axis: 0 | 1) => (corners[0]![axis] + corners[2]![axis]) / 2;
        return (
          <g class="tick" transform={`translate(${middle(0)} ${middle(1)}) scale(${unit})`}>
            <circle r={9} />
            <path d="M-4.5 0.5l3 3 6-7" />
          </g>
        );
      })}
    </svg>
  );
}

function Advice({ judged: { aim, cards } }: { judged: Wire["PhoneAim"] }) {
  const found = new Set(aim.anchors.map(({ tag }) => tag)).size;
  const upright = aim.size[1] > aim.size[0] && found < cards;
  const advice = upright
    ? ["Turn the phone on its side to take in more of the table.", ...aim.advice]
    : aim.advice;
  return (
    <>
      <h3>
        {found} of {cards} anchor cards found
      </h3>
      {advice.map((text) => (
        <Notice tone="warn">{worded(text)}</Notice>
      ))}
      {advice.length === 0 && found >= LEAST_CARDS && (
        <Notice tone="good">Focus and light are good. Leave the phone where it is.</Notice>
      )}
    </>
  );
}

function useDarkness(sender: Sender): [boolean, (dark: boolean) => void] {
  const [dark, setDark] = useState(false);
  useEffect(() => {
    sender.aiming = !dark;
    if (dark) return;
    let timer = 0;
    const wait = () => {
      clearTimeout(timer);
      timer = setTimeout(() => setDark(true), DARKEN_AFTER);
    };
    wait();
    addEventListener("pointerdown", wait);
    return () => {
      clearTimeout(timer);
      removeEventListener("pointerdown", wait);
    };
  }, [dark]);
  return [dark, setDark];
}

function Controls({ sender }: { sender: Sender }) {
  const [dark, setDark] = useDarkness(sender);
  const [sending, trouble, judged] = [sender.sending.value, sender.trouble.value, currentAim(sender)];
  const state = sending ? "Sending" : trouble ? "Not sending" : "Starting";
  const rejoin = () => sender.join().catch((refusal: Error) => toast(refusal.message, "bad"));
  if (dark) {
    return (
      <button
        type="button"
        class={trouble ? "camera-dark bad" : "camera-dark"}
        onClick={() => setDark(false)}
      >
        {sender.name.value}: {state.toLowerCase()}. Tap to see its view.
      </button>
    );
  }
  return (
    <main class="camera-controls">
      <div class="stack">
        <header>
          <h1>
            {sender.name.value} <Badge tone={sending ? "good" : trouble ? "bad" : "plain"}>{state}</Badge>
          </h1>
          {sending && <p class="muted">{delivery(sending.size, sending.rate)}</p>}
        </header>
        <div class="stack" role="status">
          {trouble && <Notice tone="bad">{trouble}</Notice>}
          {judged && <Advice judged={judged} />}
          {sending && !judged && !sender.secondAngle.value && (
            <p class="muted">Looking for the anchor cards…</p>
          )}
        </div>
        {sender.unused.value && <Button onClick={rejoin}>Join again</Button>}
        {!sender.awake.value && (
          <Notice tone="warn">
            This page can't keep the phone awake. Turn off its battery saver, or set its screen never to lock.
          </Notice>
        )}
        {sender.lenses.value.length > 1 && (
          <SelectField
            label="Lens"
            hint="The main one is sharpest. An ultra wide one takes in more."
            options={sender.lenses.value}
            value={sender.lensId.value}
            onChange={(id) => sender.chooseLens(id)}
          />
        )}
        <Switch
          label="A second angle for the film"
          hint="Stand it anywhere, such as at table level. It then measures nothing."
          value={sender.secondAngle.value}
          onChange={(on) => sender.setSecondAngle(on)}
        />
      </div>
      <footer class="row">
        <Button kind="primary" onClick={() => setDark(true)}>
          Dark screen
        </Button>
        <Button onClick={() => sender.stop()}>Stop</Button>
      </footer>
    </main>
  );
}
