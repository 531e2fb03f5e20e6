import { useLocation } from "preact-iso/router";
import { useState } from "preact/hooks";
import { api, attempt, type Wire } from "../api";
import { Button, Card, Dialog } from "../ui";
import { send } from "./draft";
import { centimetres, forPaper } from "./units";

type Starter = Wire["StarterChoice"];

/** `unfinished` names a set-up that a copy would take the place of. */
export function Starters({ starters, unfinished }: { starters: Starter[]; unfinished?: string }) {
  const { route } = useLocation();
  const [asked, setAsked] = useState<Starter>();
  const play = async ({ key }: Starter) => {
    const body = { centimetres: centimetres.value, computer: {} };
    const game = await attempt(api.POST("/api/starters/{key}", { params: { path: { key } }, body }));
    if (game) route(`/game/${game.id}`);
  };
  const copy = async ({ key, rules }: Starter) => {
    if (await send(() => api.POST("/api/draft", { body: { rules, scenario: true, starter: key } })))
      route("/set-up/rules");
  };
  return starters.length ? (
    <Card title="Starter games">
      <ul class="entries starters">
        {starters.map((starter) => (
          <li key={starter.key} aria-label={starter.name}>
            <div class="grow">
              <strong>{starter.name}</strong>
              <small>{starter.about}</small>
            </div>
            <Button icon="play" onClick={() => play(starter)}>
              Play
            </Button>
            <Button icon="edit" onClick={() => (unfinished ? setAsked(starter) : copy(starter))}>
              Copy
            </Button>
            <Button
              kind="quiet"
              icon="print"
              label={`Quick reference for ${starter.name}`}
              href={forPaper(`/api/starters/${starter.key}/reference.pdf`)}
              download
            />
          </li>
        ))}
      </ul>
      <small>
        Play one at once on the drawn map. Or copy it, to change its numbers and put it under your camera.
      </small>
      {asked && (
        <Dialog
          title={`Copy ${asked.name}?`}
          onClose={() => setAsked(undefined)}
          actions={
            <Button kind="primary" onClick={() => copy(asked)}>
              Copy it
            </Button>
          }
        >
          <p>It takes the place of the unfinished set-up, {unfinished}. The Undo arrow brings that back.</p>
        </Dialog>
      )}
    </Card>
  ) : null;
}
