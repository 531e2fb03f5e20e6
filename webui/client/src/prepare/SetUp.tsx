import type { FunctionComponent } from "preact";
import { useLocation, useRoute } from "preact-iso/router";
import { useEffect, useRef } from "preact/hooks";
import { api } from "../api";
import { Button, Empty, Loading, Page } from "../ui";
import { CameraStep } from "./CameraStep";
import { ChangesFooter } from "./ChangesFooter";
import { DeployStep } from "./DeployStep";
import { type Draft, openTable, send, stepAddress, useDraft } from "./draft";
import { ForcesStep } from "./ForcesStep";
import { RulesStep } from "./RulesStep";
import { Printing } from "./Sheets";
import { StartStep } from "./StartStep";
import { TableStep } from "./TableStep";
import { TapeStep } from "./TapeStep";
import { TerrainStep } from "./TerrainStep";
import { UnitsButton } from "./units";

interface Step {
  key: string;
  name: string;
  Body: FunctionComponent<{ draft: Draft }>;
  /** It lays itself out over the whole window. */
  fills?: boolean;
}

const LAST_STEP = "vedette.step";

/** Of a game that is being played. */
function changeSteps({ amendable, seen_by, setup }: Draft): Step[] {
  const tagged = seen_by !== "map" && setup.units.some((unit) => unit.stands.some(({ tags }) => tags.length));
  const steps: (Step | false)[] = [
    amendable && { key: "forces", name: "Forces", Body: ForcesStep },
    amendable && tagged && { key: "print", name: "Print", Body: Printing },
    amendable && { key: "deploy", name: "Deploy", Body: DeployStep, fills: true },
    { key: "terrain", name: "Terrain", Body: TerrainStep, fills: true },
    amendable && { key: "rules", name: "Rules", Body: RulesStep },
  ];
  return steps.filter((step) => !!step);
}

function stepsOf({ seen_by, has_charts }: Draft): Step[] {
  const watched = seen_by !== "map";
  const steps: (Step | false)[] = [
    { key: "table", name: "Table", Body: TableStep },
    has_charts && { key: "rules", name: "Rules", Body: RulesStep },
    { key: "forces", name: "Forces", Body: ForcesStep },
    watched && { key: "print", name: "Print", Body: Printing },
    watched && {
      key: "camera",
      name: seen_by === "photos" ? "Photo" : "Camera",
      Body: CameraStep,
      fills: true,
    },
    watched && { key: "tape", name: "Tape check", Body: TapeStep, fills: true },
    { key: "terrain", name: "Terrain", Body: TerrainStep, fills: true },
    { key: "deploy", name: "Deploy", Body: DeployStep, fills: true },
    { key: "start", name: "Start", Body: StartStep, fills: true },
  ];
  return steps.filter((step) => !!step);
}

export function SetUp() {
  const loaded = useDraft();
  const game = useRoute().params.id;
  const undo = (
    <Button
      kind="quiet"
      icon="undo"
      label="Undo"
      disabled={!loaded.data?.can_undo}
      onClick={() => send(() => api.POST("/api/draft/undo"))}
    />
  );
  return (
    <Page
      fill
      title={loaded.data?.title || (game ? "Change the game" : "Set up a game")}
      back={game ? `/game/${game}` : "/"}
      actions={[undo, <UnitsButton />]}
    >
      <Loading of={loaded}>
        {(draft) =>
          draft ? (
            <Steps draft={draft} game={game} />
          ) : (
            <Empty icon="map" title="No game is being set up">
              <Button kind="primary" href="/new">
                New game
              </Button>
            </Empty>
          )
        }
      </Loading>
    </Page>
  );
}

function Steps({ draft, game }: { draft: Draft; game?: string }) {
  const { route } = useLocation();
  const wanted = useRoute().params.step ?? localStorage.getItem(LAST_STEP);
  const steps = game ? changeSteps(draft) : stepsOf(draft);
  const index = Math.max(
    0,
    steps.findIndex((step) => step.key === wanted),
  );
  const [before, { key, Body, fills }, after] = [steps[index - 1], steps[index]!, steps[index + 1]];
  const nav = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!game) localStorage.setItem(LAST_STEP, key);
    nav.current?.children[index]?.scrollIntoView({ inline: "center", block: "nearest" });
  }, [key]);
  const start = async () => {
    const address = await openTable();
    if (address) route(address);
  };
  return (
    <div class="set-up">
      <nav ref={nav} class="steps" aria-label="Steps">
        {steps.map((step, number) => (
          <a href={stepAddress(step.key)} aria-current={number === index ? "step" : undefined}>
            <b aria-hidden="true">{number + 1}</b>
            {step.name}
          </a>
        ))}
      </nav>
      <div key={key} class={fills ? "step" : "step scrolls"}>
        {fills ? (
          <Body draft={draft} />
        ) : (
          <div class="column stack">
            <Body draft={draft} />
          </div>
        )}
      </div>
      {game ? (
        <ChangesFooter draft={draft} game={game} next={after} />
      ) : (
        <footer class="row">
          {before && (
            <Button icon="back" href={stepAddress(before.key)}>
              {before.name}
            </Button>
          )}
          <span class="grow" />
          {after ? (
            <Button kind="primary" href={stepAddress(after.key)}>
              Next: {after.name}
            </Button>
          ) : (
            <Button kind="primary" icon="play" disabled={draft.faults.length > 0} onClick={start}>
              Open the table
            </Button>
          )}
        </footer>
      )}
    </div>
  );
}
