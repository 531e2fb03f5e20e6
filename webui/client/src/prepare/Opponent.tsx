import { useEffect, useRef, useState } from "preact/hooks";
import { api, attempt } from "../api";
import { computerSides, keepComputerSides, PLAYERS, type Players, withPlayer } from "../temperaments";
import { Button, Notice, SelectField } from "../ui";
import { type Draft, sideName, usePoll } from "./draft";
import { counted } from "./units";

const GAMES = 40;

const percent = (share: number) => `${Math.round(share * 100)}%`;

function Fairness({ draft }: { draft: Draft }) {
  const [round, setRound] = useState(0);
  const { data: status } = usePoll(() => api.GET("/api/draft/forecast"), 1000, [draft.revision, round]);
  const send = (request: Parameters<typeof attempt>[0]) => attempt(request).then(() => setRound(round + 1));
  const forecast = status?.forecast;
  const played = forecast?.games ?? 0;
  const section = useRef<HTMLElement>(null);
  useEffect(() => {
    // On a small screen the answer would come below the fold.
    if (round && forecast) section.current!.scrollIntoView({ block: "nearest" });
  }, [!!forecast, status?.running]);
  return (
    <section class="stack" aria-label="Is this fair?" ref={section}>
      {status?.running ? (
        <div class="row">
          <progress class="grow" aria-label="Games played" value={played} max={status.games} />
          <Button onClick={() => send(api.DELETE("/api/draft/forecast"))}>Stop</Button>
        </div>
      ) : (
        <div class="row">
          <Button
            icon="dice"
            disabled={draft.faults.length > 0}
            onClick={() => send(api.POST("/api/draft/forecast", { body: { games: GAMES } }))}
          >
            Is this fair?
          </Button>
          {!forecast && <small>The computer plays it {GAMES} times against itself.</small>}
        </div>
      )}
      {status?.problem && <Notice tone="bad">{status.problem}</Notice>}
      {forecast && (
        <>
          {!status.running && <strong>{forecast.verdict}</strong>}
          <table class="forecast">
            <thead>
              <tr>
                <th>Side</th>
                <th>Wins</th>
                <th>95% sure</th>
                <th>Mean losses</th>
              </tr>
            </thead>
            <tbody>
              {Object.values(forecast.sides).map((side) => (
                <tr>
                  <th scope="row">{side.name}</th>
                  <td>{percent(side.share)}</td>
                  <td>
                    {percent(side.low)} to {percent(side.high)}
                  </td>
                  <td>{Math.round(side.losses)}</td>
                </tr>
              ))}
            </tbody>
          </table>
          <small>
            {counted(played, "game")} played, {forecast.draws} drawn. The usual length is{" "}
            {counted(forecast.turns, "turn")}. People may play it better than the computer does.
          </small>
        </>
      )}
    </section>
  );
}

/** Who plays each side, and how the scenario goes when the computer plays them all. */
export function Opponent({ draft }: { draft: Draft }) {
  const [sides, setSides] = useState(() => computerSides(draft.id));
  if (!draft.setup.rules) return null;
  const choose = (chosen: Players) => {
    keepComputerSides(draft.id, chosen);
    setSides(chosen);
  };
  return (
    <>
      <h3>Who plays</h3>
      <div class="grid">
        {Object.keys(draft.side_colours).map((side) => (
          <SelectField
            label={`Player of ${sideName(draft, side)}`}
            value={sides[side] ?? ""}
            options={PLAYERS}
            onChange={(player) => choose(withPlayer(sides, side, player))}
          />
        ))}
      </div>
      <Fairness draft={draft} />
    </>
  );
}
