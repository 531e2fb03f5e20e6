import { useState } from "preact/hooks";
import { api, useLoad, type Wire } from "../api";
import { Badge, Button, Card, Dialog, Loading } from "../ui";
import { type Draft, edit } from "./draft";
import { Parts, SavedFields, type Values } from "./FormField";
import { ImportButton } from "./ImportButton";
import { LibraryButton } from "./Library";

type Chart = Wire["ChartView"];

const SOURCES = {
  printed: ["plain", "printed", "These numbers are from the printed rules."],
  house: [
    "warn",
    "house value",
    "The printed rules lack these numbers, so Vedette's stand in. Type yours over them.",
  ],
  club: ["good", "your club's", "These numbers are your club's own."],
} as const;

export function RulesStep({ draft }: { draft: Draft }) {
  const charts = useLoad(() => api.GET("/api/draft/charts"), [draft.revision]);
  const [open, setOpen] = useState<Chart>();
  // Kept here, so that a stray tap outside the dialog loses no typing.
  const [typed, setTyped] = useState<Values>({});
  const changed = Object.keys(draft.setup.charts).length > 0;
  const options = draft.options.length > 0 && (
    <Card title="Options">
      <SavedFields
        forms={draft.options}
        values={draft.setup.options}
        onSave={(values) => edit({ do: "options", values })}
      />
    </Card>
  );
  return (
    <>
      <div class="row">
        <p class="muted grow lead-in">
          {draft.own_charts
            ? "Load your game's file, or change these example charts into your own."
            : `${draft.game} is ready to play as it is. Change only what your club plays differently.`}
        </p>
        <LibraryButton draft={draft} shelf="house-rules" />
      </div>
      <Card title="Charts">
        <Loading of={charts}>
          {(list) => (
            <div class="grid charts">
              {list.map((chart) => (
                <button key={chart.key} type="button" class="pick" onClick={() => setOpen(chart)}>
                  <span class="grow">{chart.title}</span>
                  {typed[chart.key] ? (
                    <Badge tone="bad">not saved</Badge>
                  ) : (
                    <Badge tone={SOURCES[chart.source][0]}>{SOURCES[chart.source][1]}</Badge>
                  )}
                </button>
              ))}
            </div>
          )}
        </Loading>
        <div class="row">
          <ImportButton path="/api/draft/house-rules.toml">
            {draft.own_charts ? "Load your game's file" : "Load a house-rule file"}
          </ImportButton>
          {changed && !draft.own_charts && (
            <Button icon="download" href="/api/draft/house-rules.toml" download>
              Save your charts
            </Button>
          )}
          <Button icon="download" href="/api/draft/house-rules.toml?whole=true" download>
            Save all charts
          </Button>
        </div>
      </Card>
      {options}
      {open && (
        <ChartDialog
          chart={open}
          ownGame={draft.own_charts}
          typed={typed[open.key]}
          onType={(values) => setTyped({ ...typed, [open.key]: values })}
          onClose={() => setOpen(undefined)}
        />
      )}
    </>
  );
}

interface ChartProps {
  chart: Chart;
  ownGame: boolean;
  typed: unknown;
  onType: (values: unknown) => void;
  onClose: () => void;
}

function ChartDialog({ chart, ownGame, typed, onType, onClose }: ChartProps) {
  const finish = () => (onType(undefined), onClose());
  const save = async (values: Values | null) =>
    (await edit({ do: "chart", chart: chart.key, values })) && finish();
  const actions = (
    <>
      {typed ? (
        <Button onClick={finish}>Discard</Button>
      ) : (
        chart.changed && <Button onClick={() => save(null)}>Put back the usual</Button>
      )}
      <Button kind="primary" disabled={!typed} onClick={() => save(typed as Values)}>
        Use these numbers
      </Button>
    </>
  );
  return (
    <Dialog wide title={chart.title} onClose={onClose} actions={actions}>
      <p class="muted">
        {chart.form.help} {!ownGame && SOURCES[chart.source][2]} Lengths here are in inches.
      </p>
      <Parts
        form={chart.form}
        label={chart.title}
        value={typed ?? chart.values}
        open={ownGame}
        onChange={onType}
      />
    </Dialog>
  );
}
