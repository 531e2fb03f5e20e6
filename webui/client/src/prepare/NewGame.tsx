import { useLocation } from "preact-iso/router";
import { useState } from "preact/hooks";
import { api, type Refusal, unwrap, upload, useLoad, type Wire } from "../api";
import { Button, Card, FileButton, Loading, Notice, Page } from "../ui";
import { inTurn, send, useDraft } from "./draft";
import { plannedLayout } from "./Planner";

/** Starts a draft, and gives the address of its first step. */
export async function begin(rules: string | null, scenario: boolean, layout?: Wire["Layout"]) {
  const draft = await send(() => api.POST("/api/draft", { body: { rules, scenario, layout } }));
  return draft && "/set-up/table";
}

interface ImportProps {
  path: "/api/draft/set-up.toml" | "/api/draft/house-rules.toml";
  onDone?: () => void;
  children: string;
}

/** A file's faults stay on the page, since there may be many to mend. */
export function ImportButton({ path, onDone, children }: ImportProps) {
  const [refusal, setRefusal] = useState<Refusal>();
  const load = async (file: File) => {
    const sent = { ...upload(file), params: { query: { name: file.name } } };
    const reply = await inTurn(() => api.PUT(path, sent).catch(() => undefined));
    try {
      await unwrap(reply ? Promise.resolve(reply) : Promise.reject());
      setRefusal(undefined);
      await send(() => Promise.resolve(reply!));
      onDone?.();
    } catch (refused) {
      setRefusal(refused as Refusal);
    }
  };
  return (
    <>
      <FileButton icon="upload" accept=".toml,.txt" onFile={load}>
        {children}
      </FileButton>
      {refusal && (
        <div class="whole-row" role="alert">
          <Notice tone="bad">
            <p class="lines">{refusal.message}</p>
          </Notice>
        </div>
      )}
    </>
  );
}

export function NewGame() {
  const { route, query } = useLocation();
  const games = useLoad(() => api.GET("/api/rule-sets"));
  const draft = useDraft().data;
  const layout = plannedLayout(query);
  const start = async (rules: string | null, scenario: boolean) => {
    const address = await begin(rules, scenario, layout);
    if (address) route(address);
  };
  return (
    <Page title="New game" back="/">
      {draft && !draft.started && (
        <Notice tone="warn">
          <div class="row">
            <span class="grow">A new game takes the place of the unfinished set-up, {draft.setup.name}.</span>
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
