import { useState } from "preact/hooks";
import type { Wire } from "../api";
import { Badge, Button, SelectField } from "../ui";
import type { Desk } from "./desk";
import { MovePanel } from "./MovePanel";
import { OwnDice } from "./OwnDice";
import type { Session, View } from "./session";
import { TapeEntry } from "./TapeEntry";

type Prompt = NonNullable<View["prompt"]>;

function Options({ session, options }: { session: Session; options: Wire["Option"][] }) {
  return (
    <div class="choices">
      {options.map(({ key, label }) => (
        <Button onClick={() => session.answer({ choice: key })}>{label}</Button>
      ))}
    </div>
  );
}

function DrawCard({ session, draw }: { session: Session; draw: Wire["Draw"] }) {
  const [choice, setChoice] = useState("");
  const options = draw.options.map(({ key, label }): [string, string] => [key, label]);
  return (
    <>
      <div class="row even big">
        <Button kind="primary" icon="card" onClick={() => session.answer()}>
          Draw a card
        </Button>
      </div>
      <div class="row ends">
        <SelectField
          label="Or the card from your own deck"
          value={choice}
          options={[["", "Choose…"], ...options]}
          onChange={setChoice}
        />
        <Button disabled={!choice} onClick={() => session.answer({ choice })}>
          Use it
        </Button>
      </div>
    </>
  );
}

function PickPoint({ desk, proposal }: { desk: Desk; proposal: Wire["Aim"]["proposal"] }) {
  const [refused, setRefused] = useState(false);
  const { session } = desk;
  const point = desk.aim.value ?? proposal;
  return (
    <>
      <p class="muted">Tap the table to move the yellow dot.</p>
      <div class="row even big">
        <Button
          kind="primary"
          icon="target"
          onClick={async () => setRefused(!(await session.answer({ point })))}
        >
          This point
        </Button>
        {refused && session.umpire && (
          <Button onClick={() => session.answer({ point, allow: true })}>Allow anyway</Button>
        )}
      </div>
    </>
  );
}

function Answers({ desk, prompt }: { desk: Desk; prompt: Prompt }) {
  const { session } = desk;
  switch (prompt.kind) {
    case "roll":
      return (
        <>
          <div class="row even big">
            <Button kind="primary" icon="dice" onClick={() => session.answer()}>
              Roll {prompt.count}d{prompt.sides}
            </Button>
          </div>
          <OwnDice roll={prompt} send={(answer) => session.answer(answer)} />
        </>
      );
    case "draw":
      return <DrawCard session={session} draw={prompt} />;
    case "choose":
      return <Options session={session} options={prompt.options} />;
    case "call":
      return (
        <>
          <Options session={session} options={prompt.options} />
          {prompt.distance !== null && (
            <TapeEntry centimetres={session.centimetres} onRead={(tape) => session.answer({ tape })} />
          )}
        </>
      );
    case "place":
      return <MovePanel desk={desk} prompt={prompt} />;
    case "point":
      return <PickPoint desk={desk} proposal={prompt.proposal} />;
  }
}

/** The open question, with the means to answer it if it is this seat's. */
export function PromptPanel({ desk }: { desk: Desk }) {
  const { view, venue } = desk.session;
  const { prompt } = view;
  return (
    <section class={view.yours ? "prompt yours stack" : "prompt stack"} aria-label="Question">
      <div class="row">
        <h3 class="caption grow">{view.yours && prompt ? venue.names[prompt.by] : view.waiting}</h3>
        {prompt?.secret && <Badge tone="bad">Secret</Badge>}
        {prompt?.kind === "call" && <Badge tone="warn">Close call</Badge>}
        <small class="rule">{prompt?.rule}</small>
      </div>
      {prompt && <p class="question">{prompt.text}</p>}
      {prompt && view.yours ? (
        <Answers key={view.revision} desk={desk} prompt={prompt} />
      ) : (
        view.check && <p class="muted">{view.check.text}</p>
      )}
    </section>
  );
}
