import { useLocation } from "preact-iso/router";
import { useState } from "preact/hooks";
import { api, attempt, useLoad, type Wire } from "../api";
import { Button, Card, Dialog, Empty, Loading, Notice, Page, Spinner } from "../ui";
import { useDraft } from "./draft";
import { Tile } from "./inputs";
import { MeasureCard } from "./Measure";
import { beginAgain } from "./NewGame";
import { Starters } from "./Starters";

type Game = Wire["GameCard"];

const SHOWN_AT_FIRST = 5;

export function Home() {
  const games = useLoad(() => api.GET("/api/games"));
  if (games.refusal?.status === 403) {
    return (
      <Page title="Vedette">
        <Empty icon="phone" title="Scan a code to join">
          <p>Games are set up on the umpire's laptop. Ask the umpire for your seat's QR code.</p>
        </Empty>
      </Page>
    );
  }
  return (
    <Page title="Vedette">
      <Loading of={games}>{(list) => <Choices games={list} reload={games.reload} />}</Loading>
    </Page>
  );
}

function Choices({ games, reload }: { games: Game[]; reload: () => void }) {
  const { route } = useLocation();
  const drafted = useDraft();
  const { data: draft, refusal } = drafted;
  const starters = useLoad(() => api.GET("/api/starters"));
  const samples = useLoad(() => api.GET("/api/demos"));
  const demos = samples.data ?? [];
  const [opening, setOpening] = useState("");
  const unfinished = draft && !draft.started ? draft : undefined;
  const played = useLoad(() => api.GET("/api/draft/last-game"));
  const lastGame = played.data;
  const last = draft?.started && (draft.setup.rules || !lastGame) ? draft : undefined;
  const again = async () => {
    const address = unfinished ? "/new" : await beginAgain();
    if (address) route(address);
  };
  const demo = async (key: string) => {
    setOpening(key);
    const game = await attempt(api.POST("/api/demos/{key}", { params: { path: { key } } }));
    if (game) route(`/game/${game.id}`);
    else setOpening("");
  };
  // A card that came late would move the others under a finger.
  const parts = [drafted, starters, samples, played];
  if (parts.some((part) => part.data === undefined && !part.refusal)) return <Spinner />;
  return (
    <>
      <header class="welcome">
        <h2>A camera umpire for your table</h2>
        <p class="muted">
          It measures, keeps the books and settles ranges. You keep your figures, dice and cards.
        </p>
      </header>
      {refusal && <Notice tone="warn">{refusal.message}</Notice>}
      <div class="tiles">
        {unfinished && (
          <Tile primary icon="edit" title="Finish setting up" href="/set-up">
            {unfinished.title}
          </Tile>
        )}
        <Tile primary={!unfinished} icon="flag" title="New game" href="/new">
          From a bare table to the first turn
        </Tile>
        {(last || lastGame) && (
          <Tile icon="redo" title="Last set-up again" href={last && "/set-up/table"} onClick={again}>
            {last ? last.title : lastGame}
          </Tile>
        )}
      </div>
      <MeasureCard />
      <Games title="Continue" games={games.filter((game) => !game.result)} reload={reload} />
      <Games title="Finished games" games={games.filter((game) => game.result)} reload={reload} />
      <Starters starters={starters.data ?? []} unfinished={unfinished?.title} />
      {demos.length > 0 && (
        <Card title="Try the demo">
          <div class="demos">
            {demos.map(({ key, title }) => (
              <button
                type="button"
                disabled={!!opening}
                aria-busy={opening === key}
                onClick={() => demo(key)}
              >
                <img src={`/api/demos/${key}/picture`} alt="" decoding="async" />
                <strong>{opening === key ? "Opening…" : title}</strong>
              </button>
            ))}
          </div>
          <small>No camera is needed. The tables are rendered, and measured just as yours will be.</small>
        </Card>
      )}
      <div class="tiles">
        <Tile icon="camera" title="Plan the cameras" href="/planner">
          How many, how high, and what size of tag
        </Tile>
        <Tile icon="print" title="Print sheets" href="/sheets">
          Anchor cards, tags and the lens board
        </Tile>
      </div>
      {games.length === 0 && (
        <small>Games are saved as you play. You will find them here, to continue or to look back on.</small>
      )}
    </>
  );
}

function about({ rules, name, turn, result, played, problem }: Game): string {
  const day = new Date(played * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return (
    problem ||
    [rules !== name && rules, result ?? (turn > 0 && `Turn ${turn}`), day].filter(Boolean).join(" · ")
  );
}

function Games({ title, games, reload }: { title: string; games: Game[]; reload: () => void }) {
  const [doomed, setDoomed] = useState<Game>();
  const [all, setAll] = useState(false);
  if (games.length === 0) return null;
  const erase = async () => {
    await attempt(api.DELETE("/api/games/{game}", { params: { path: { game: doomed!.id } } }));
    setDoomed(undefined);
    reload();
  };
  const actions = (
    <>
      <Button onClick={() => setDoomed(undefined)}>Keep it</Button>
      <Button kind="danger" onClick={erase}>
        Delete for good
      </Button>
    </>
  );
  return (
    <Card title={title}>
      <ul class="entries">
        {games.slice(0, all ? undefined : SHOWN_AT_FIRST).map((game) => (
          <li key={game.id}>
            <div class="grow">
              <strong>{game.name}</strong>
              <small>{about(game)}</small>
            </div>
            {game.result && (
              <Button icon="film" label={`Replay ${game.name}`} href={`/game/${game.id}/replay`} />
            )}
            <Button href={`/game/${game.id}`} disabled={!!game.problem}>
              {game.result ? "Open" : "Continue"}
            </Button>
            <Button kind="quiet" icon="trash" label={`Delete ${game.name}`} onClick={() => setDoomed(game)} />
          </li>
        ))}
      </ul>
      {!all && games.length > SHOWN_AT_FIRST && (
        <Button onClick={() => setAll(true)}>Show all {games.length}</Button>
      )}
      {doomed && (
        <Dialog title={`Delete ${doomed.name}?`} onClose={() => setDoomed(undefined)} actions={actions}>
          <p>Its log, pictures, recordings and films go with it. This can't be undone.</p>
        </Dialog>
      )}
    </Card>
  );
}
