import type { Wire } from "../api";
import { length } from "../lengths";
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
      {roll.again.length > 0 && <p>Reroll {roll.again.join(", ")}</p>}
    </>
  );
}

function Length({ session, moved }: { session: Session; moved: Wire["MoveLength"] }) {
  const { distance, allowance, over } = moved;
  const far = (inches: number) => length(inches, session.centimetres, inches < 0.095 && inches > 0 ? 2 : 1);
  return (
    <div class={over > 0 ? "bad" : "good"}>
      <p class="tv-figure">
        <b>{far(distance)}</b>
      </p>
      {!!allowance && (
        <>
          <progress max={allowance} value={distance} />
          <h2>{over > 0 ? `${far(over)} too far` : `of ${far(allowance)}`}</h2>
        </>
      )}
    </div>
  );
}

function Moved({ session, move }: { session: Session; move: Wire["TableMove"] | Wire["BookedMove"] }) {
  const stage = "stage" in move && move.stage;
  const wrong = stage === "fault" && !move.length?.over;
  return (
    <>
      <h2>{move.name}</h2>
      {move.length && !wrong ? <Length session={session} moved={move.length} /> : <p>{move.text}</p>}
      {stage === "waiting" && <small>It waits for a tap.</small>}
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
        {check?.length && (check.ok || check.length.over > 0) ? (
          <Length session={session} moved={check.length} />
        ) : (
          check && <h2>{check.text}</h2>
        )}
        {prompt.kind === "choose" && <small>{prompt.options.map(({ label }) => label).join(" · ")}</small>}
      </>
    );
  const move = view.moves.find(({ stage }) => stage === "moving") ?? view.moves[0];
  if (move) return <Moved session={session} move={move} />;
  const ready = summary.units.filter((card) => card.ready).map(({ name }) => name);
  if (waiting || !ready.length) return <p>{waiting || summary.hint}</p>;
  return (
    <>
      {view.booked && <Moved session={session} move={view.booked} />}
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
