import { useState } from "preact/hooks";
import { api, useLoad, type Wire } from "../../api";
import { unitName } from "../../lengths";
import { Button, LengthField, Loading } from "../../ui";
import type { ScreenState, Thing } from "../screenState";
import { endName, Heading } from "../ToolPanels";

type Question = Wire["Choice"]["question"];

interface Props {
  ui: ScreenState;
  a: Thing;
  /** None for the first one's move. */
  b: Thing | null;
}

function TypedLimit({ ui, a, b, label }: Props & { label: string }) {
  const [limit, setLimit] = useState<number | null>(null);
  const send = () => limit !== null && ui.dispute({ a, b, limit, question: b === null ? "move" : "range" });
  return (
    <div
      class="row ends"
      onKeyDown={(event) => event.key === "Enter" && event.target instanceof HTMLInputElement && send()}
    >
      <LengthField
        label={label}
        unit={unitName(ui.session.centimetres)}
        min={0.01}
        max={1000}
        value={limit}
        onChange={setLimit}
        onBlank={() => setLimit(null)}
      />
      <Button disabled={limit === null} onClick={send}>
        Get a verdict
      </Button>
    </div>
  );
}

const hasLimit = ({ question, key }: Wire["Choice"]) =>
  !!key && (question === "range" || question === "move");

/** Each button is a whole question, so one tap gives the verdict. */
function Choices({ ui, a, b }: Props) {
  const { session } = ui;
  const loaded = useLoad(
    () => api.POST("/api/games/{game}/disputes/choices", { params: session.params, body: { a, b } }),
    [session.view.revision],
  );
  const groups: [title: string, Question[]][] = [
    ["In range?", ["range"]],
    ["In sight, arc or contact?", ["sight", "arc", "contact"]],
    [`On which side of ${endName(session, b)}?`, ["front", "flank", "rear"]],
    ["Or is it about its move?", ["move"]],
  ];
  return (
    <Loading of={loaded}>
      {(choices) => (
        <>
          {choices.length > 0 && !choices.some(hasLimit) && (
            <TypedLimit ui={ui} a={a} b={b} label="The limit" />
          )}
          {groups.map(([title, questions]) => {
            const offered = choices.filter(({ question }) => questions.includes(question));
            return (
              offered.length > 0 && (
                <section class="argued" aria-label={title}>
                  <h3 class="caption">{title}</h3>
                  <div class="row even">
                    {offered.map(({ question, key, label }) => (
                      <Button onClick={() => ui.dispute({ a, b, question, choice: key })}>{label}</Button>
                    ))}
                  </div>
                </section>
              )
            );
          })}
          {choices.some(hasLimit) && <TypedLimit ui={ui} a={a} b={b} label="Another limit" />}
        </>
      )}
    </Loading>
  );
}

export function DisputePanel({ ui }: { ui: ScreenState }) {
  const { session } = ui;
  const [from, ends] = [ui.from.value, session.focus.value.tape];
  if (ends) {
    const [a, b] = ends;
    return (
      <>
        <Heading
          ui={ui}
          title={
            ends.every(Array.isArray)
              ? "Between two points"
              : `From ${endName(session, a)} to ${endName(session, b)}`
          }
        />
        <Choices key={JSON.stringify(ends)} ui={ui} a={a} b={b} />
      </>
    );
  }
  return (
    <>
      <Heading ui={ui} title="Settle a dispute" />
      <p class="question">
        {from
          ? `From ${endName(session, from)}. Now tap the other end.`
          : "Tap the unit that is firing, charging or moving, or any point."}
      </p>
      {typeof from === "string" && <Choices key={from} ui={ui} a={from} b={null} />}
      <p class="muted">The verdict goes to every screen, and into the log.</p>
    </>
  );
}
