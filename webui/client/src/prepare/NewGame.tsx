import { useLocation } from "preact-iso/router";
import { api, useLoad, type Wire } from "../api";
import { Button, Card, Loading, Notice, Page } from "../ui";
import { send, useDraft } from "./draft";
import { ImportButton } from "./ImportButton";
import { plannedLayout } from "./layouts";

/** Starts a draft, and gives the address of its first step. */
export async function begin(rules: string | null, scenario: boolean, layout?: Wire["Layout"]) {
  const draft = await send(() => api.POST("/api/draft", { body: { rules, scenario, layout } }));
  return draft && "/set-up/table";
}

export async function beginAgain() {
  return (await send(() => api.POST("/api/draft/last-game"))) && "/set-up/table";
}

export function NewGame() {
  const { route, query } = useLocation();
  const games = useLoad(() => api.GET("/api/rule-sets"));
  const draft = useDraft().data;
  const layout = plannedLayout(query);
  const lastGame = useLoad(() => api.GET("/api/draft/last-game")).data;
  const go = (address?: string) => address && route(address);
  const start = (rules: string | null, scenario: boolean) => begin(rules, scenario, layout).then(go);
  return (
    <Page title="New game" back="/">
      {draft && !draft.started && (
        <Notice tone="warn">
          <div class="row">
            <span class="grow">A new game takes the place of the unfinished set-up, {draft.title}.</span>
            <Button href="/set-up">Go back to it</Button>
          </div>
        </Notice>
      )}
      <Loading of={games}>
        {(list) => (
          <div class="game-choices">
            {list.map((game) => (
              <Card key={game.key} title={game.title}>
                <p class="muted grow">
                  {game.own_charts &&
                    "Your own troops, moves and weapons, changed on the page or loaded from one file. "}
                  {game.credit}
                </p>
                <div class="row">
                  {game.scenario && (
                    <Button kind="primary" onClick={() => start(game.key, true)}>
                      Ready scenario
                    </Button>
                  )}
                  <Button onClick={() => start(game.key, false)}>Empty table</Button>
                </div>
              </Card>
            ))}
            <Card title="Just measure">
              <p class="muted grow">Ranges, arcs and lines of sight for any wargame. You keep the rules.</p>
              <div class="row">
                <Button onClick={() => start(null, false)}>Empty table</Button>
              </div>
            </Card>
            {lastGame && !layout && (
              <Card title="Last set-up again">
                <p class="muted grow">{lastGame}, as it stood when the game began.</p>
                <div class="row">
                  <Button onClick={() => beginAgain().then(go)}>Use it</Button>
                </div>
              </Card>
            )}
            <Card title="From a file">
              <p class="muted grow">A set-up file saved on another night, or sent by another club.</p>
              <div class="row">
                <ImportButton path="/api/draft/set-up.toml" onDone={() => route("/set-up/table")}>
                  Open a set-up file
                </ImportButton>
              </div>
            </Card>
          </div>
        )}
      </Loading>
    </Page>
  );
}
