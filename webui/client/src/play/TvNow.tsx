import type { Wire } from "../api";
import { diceNeeded } from "./diceNeeded";
import type { Session, View } from "./session";

function DiceNeeded({ view, roll }: { view: View; roll: Wire["Roll"] }) {
  const plain = roll.brief || (view.firing_at && (roll.needs || roll.passing.length));
  return (
    <>
      {view.firing_at && <h2>{view.firing_at}</h2>}
      <p>{plain ? roll.brief : roll.text}</p>
      {diceNeeded(roll).map(([dice, goal]) => (
        <p class="tv-figure">
          <span>{dice}</span> <b>{goal}</b>
        </p>
      ))}
    </>
  );
}

function Business({ session }: { session: Session }) {
  const { view } = session;
  const { prompt, check, result, summary, waiting } = view;
  if (result) return <p>{result.text}</p>;
  if (prompt?.kind === "roll") return <DiceNeeded view={view} roll={prompt} />;
  if (prompt)
    return (
      <>
        <p>{prompt.text}</p>
        {check && <h2>{check.text}</h2>}
        {prompt.kind === "choose" && <small>{prompt.options.map(({ label }) => label).join(" · ")}</small>}
      </>
    );
  const ready = summary.units.filter((card) => card.ready).map(({ name }) => name);
  if (waiting || !ready.length) return <p>{waiting || summary.hint}</p>;
  return (
    <>
      <h3 class="caption">Still to act</h3>
      <p class="tv-ready">{ready.join(" · ")}</p>
    </>
  );
}

/** Whose go it is and what they must do, in letters for across the table. */
export function TvNow({ session }: { session: Session }) {
  const { view, actingColour } = session;
  const { summary, turn, result, prompt, waiting } = view;
  return (
    <>
      <header style={{ borderColor: actingColour }}>
        {turn > 0 && !result && (
          <small>
            Turn {turn} {summary.last_turn && `of ${summary.last_turn}`}
          </small>
        )}
        <h1>{summary.doing}</h1>
      </header>
      <section class="tv-now" aria-label="Now">
        {prompt && <h3 class="caption">{waiting}</h3>}
        <Business session={session} />
      </section>
    </>
  );
}
