import "./story.css";
import { api, useLoad, type Wire } from "../../api";
import { Dice } from "../Dice";
import type { Session } from "../session";

const MOST_DICE = 24;

function Side({ name, colour, players, strength, lost, points }: Wire["SideScore"]) {
  return (
    <div class="side-score">
      <b>{name}</b>
      <strong>{points ?? strength}</strong>
      <small>{players}</small>
      <small>{points !== null ? "points" : lost > 0 && `${lost} lost`}</small>
      <span class="strength" role="img" aria-label={`${strength} of ${strength + lost} left`}>
        <span style={{ width: `${(100 * strength) / (strength + lost || 1)}%`, background: colour }} />
      </span>
    </div>
  );
}

/** The scoreboard, and the last caption with its dice. It lies over the table on the TV and in a stream. */
export function Broadcast({ session }: { session: Session }) {
  const { view } = session;
  const { data } = useLoad(
    () => api.GET("/api/games/{game}/broadcast", { params: session.params }),
    [view.revision, view.verdict?.id, JSON.stringify(view.settings)],
  );
  if (!data) return null;
  const { turn, scoreboard, moment, caption, dice } = data;
  const last = scoreboard.last_turn ? ` of ${scoreboard.last_turn}` : "";
  return (
    <div class="broadcast">
      <div class="scoreboard" role="region" aria-label="Scoreboard">
        <b class="turn">{turn ? `Turn ${turn}${last}` : "Set-up"}</b>
        {scoreboard.sides.map((side) => (
          <Side {...side} />
        ))}
      </div>
      {caption && (
        <div class="broadcast-caption" key={moment}>
          <p>{caption}</p>
          <Dice dice={dice.length > MOST_DICE ? dice.filter(({ hit }) => hit).slice(0, MOST_DICE) : dice} />
        </div>
      )}
    </div>
  );
}
