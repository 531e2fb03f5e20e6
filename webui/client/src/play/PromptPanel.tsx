import { useState } from "preact/hooks";
import type { Wire } from "../api";
import { length } from "../lengths";
import { Badge, Button } from "../ui";
import { citing } from "./citing";
import { CallEvidence } from "./disputes/CallEvidence";
import type { ScreenState } from "./screenState";
import { MovePanel } from "./MovePanel";
import { OwnCard } from "./OwnCard";
import { OwnDice } from "./OwnDice";
import { RunningCheck } from "./RunningCheck";
import { PUBLIC, type Session, type View } from "./session";

type Prompt = NonNullable<View["prompt"]>;

function Options({ session, options }: { session: Session; options: Wire["Option"][] }) {
  return (
    <div class="choices">
      {options.map(({ key, label }) => (
        <Button onClick={() => session.answer({ choice: key })}>
          {label.charAt(0).toUpperCase() + label.slice(1)}
        </Button>
      ))}
    </div>
  );
}

function PickPoint({ ui: { session, aim: point } }: { ui: ScreenState }) {
  const { check } = session.view;
  const failed = check?.ok === false;
  return (
    <>
      {check && <RunningCheck check={check} stale={!session.current} />}
      <div class="row even big">
        <Button kind="primary" icon="target" disabled={failed} onClick={() => session.answer({ point }, [])}>
          This point
        </Button>
        {failed && session.umpire && (
          <Button onClick={() => session.answer({ point, allow: true }, [])}>Allow anyway</Button>
        )}
      </div>
      <small>Tap the table to move the yellow dot.</small>
    </>
  );
}

/** Both ways are always there. The one that this player uses comes first. */
function RollDice({ session, roll }: { session: Session; roll: Wire["Roll"] }) {
  // As it was when the question came, so that the keys never move under a finger.
  const [own] = useState(session.ownDice(roll.by));
  const send = async (answer: Partial<Wire["Answer"]>) => {
    const shooting = session.view.firing_at;
    if ((await session.answer(answer)) && shooting) await session.useOwnDice(roll.by);
  };
  const byApp = (
    <div class={own ? "row even" : "row even big"}>
      <Button kind={own ? "quiet" : "primary"} icon="dice" onClick={() => session.answer()}>
        Roll {roll.count}d{roll.sides}
      </Button>
    </div>
  );
  return (
    <>
      {!own && byApp}
      <OwnDice roll={roll} send={send} own={own} />
      {own && byApp}
    </>
  );
}

function Answers({ ui, prompt }: { ui: ScreenState; prompt: Prompt }) {
  const { session } = ui;
  switch (prompt.kind) {
    case "roll":
      return <RollDice session={session} roll={prompt} />;
    case "draw":
      return (
        <>
          <div class="row even big">
            <Button kind="primary" icon={prompt.bag ? "dice" : "card"} onClick={() => session.answer()}>
              {prompt.bag ? "Draw for us" : "Draw a card"}
            </Button>
          </div>
          {prompt.bag ? (
            <div class="stack own-dice">
              <small>Drawing from your own bag? Tap whose it is.</small>
              <Options session={session} options={prompt.options} />
            </div>
          ) : (
            <OwnCard cards={prompt.options} send={(choice) => session.answer({ choice })} />
          )}
        </>
      );
    case "choose":
      return <Options session={session} options={prompt.options} />;
    case "call":
      return (
        <>
          <p class="muted">
            {typeof prompt.distance === "number" &&
              `It measures ${length(prompt.distance, session.centimetres, 2)}. `}
            {session.view.challenger
              ? `${session.venue.names[session.view.challenger]} challenged it. Dice already rolled still count.`
              : "The measuring error could change the outcome, so look at the table and rule."}
          </p>
          <Options session={session} options={prompt.options} />
          <CallEvidence ui={ui} call={prompt} />
        </>
      );
    case "place":
      return <MovePanel ui={ui} prompt={prompt} />;
    case "point":
      return <PickPoint ui={ui} />;
  }
}

/** The open question, with the means to answer it if it is this seat's. */
export function PromptPanel({ ui }: { ui: ScreenState }) {
  const { view, venue } = ui.session;
  const { prompt } = view;
  return (
    <section class={view.yours ? "prompt yours stack" : "prompt stack"} aria-label="Question">
      <div class="row">
        <h3 class="caption grow">{view.yours && prompt ? venue.names[prompt.by] : view.waiting}</h3>
        {prompt?.secret && <Badge tone="bad">Secret</Badge>}
        {prompt?.kind === "call" && <Badge tone="warn">Close call</Badge>}
        {citing.value && <small class="rule">{prompt?.rule}</small>}
      </div>
      {prompt && <p class="question">{prompt.text}</p>}
      {prompt && view.yours ? (
        <Answers key={view.revision} ui={ui} prompt={prompt} />
      ) : prompt?.kind === "call" && view.challenger && view.seat !== PUBLIC ? (
        <CallEvidence key={view.revision} ui={ui} call={prompt} />
      ) : (
        view.check && <p class="muted">{view.check.text}</p>
      )}
    </section>
  );
}
