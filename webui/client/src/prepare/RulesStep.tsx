import { useState } from "preact/hooks";
import { api, useLoad, type Wire } from "../api";
import { Badge, Button, Card, Dialog, Loading } from "../ui";
import { type Draft, edit, ofDraft } from "./draft";
import { Parts, SavedFields, type Values } from "./FormField";
import { ImportButton } from "./ImportButton";
import { LibraryButton } from "./Library";
import { OwnRules } from "./OwnRules";
import { forPaper } from "./units";
import { unsaved } from "./unsaved";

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

/** Whether a chart has typed numbers that the set-up doesn't have yet. */
export const hasUnsavedChart = (draft: Draft) =>
  Object.values(unsaved<Values>(draft, "charts")[0] ?? {}).some(Boolean);

function forget(draft: Draft, chart: string) {
  const [typed, setTyped] = unsaved<Values>(draft, "charts");
  setTyped({ ...typed, [chart]: undefined });
  return true;
}

export function RulesStep({ draft }: { draft: Draft }) {
  const charts = useLoad(() => api.GET("/api/draft/charts"), [draft.revision]);
  const [open, setOpen] = useState<Chart>();
  const [typed = {}, setTyped] = unsaved<Values>(draft, "charts");
  const save = async (chart: string, values: Values | null) =>
    (await edit({ do: "chart", chart, values })) && forget(draft, chart);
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
          {!draft.setup.rules
            ? "Fill in only what you want Vedette to know. Rings show ranges. Troops and weapons give moves, odds and dice. Naming the sides, under Game, has it keep the order of play."
            : draft.own_charts
              ? "Tap a chart to change its numbers or add to it, or load your game's file."
              : `${draft.game} is ready to play as it is. Change only what your club plays differently.`}
        </p>
        <LibraryButton draft={draft} shelf="house-rules" />
      </div>
      <Card title="Charts">
        <Loading of={charts}>
          {(list) =>
            draft.own_charts ? (
              <OwnRules draft={draft} charts={list} />
            ) : (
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
            )
          }
        </Loading>
        <div class="row">
          <ImportButton path="/api/draft/house-rules.toml">
            {draft.own_charts ? "Load your game's file" : "Load a house-rule file"}
          </ImportButton>
          {changed && !draft.own_charts && (
            <Button icon="download" href={ofDraft("/api/draft/house-rules.toml")} download>
              Save your charts
            </Button>
          )}
          <Button icon="download" href={ofDraft("/api/draft/house-rules.toml?whole=true")} download>
            Save all charts
          </Button>
          {draft.has_reference && (
            <Button icon="print" href={ofDraft(forPaper("/api/draft/reference.pdf"))} download>
              Quick reference
            </Button>
          )}
        </div>
      </Card>
      {options}
      {open && (
        <ChartDialog
          chart={open}
          typed={typed[open.key]}
          onType={(values) => setTyped({ ...typed, [open.key]: values })}
          onSave={(values) => save(open.key, values)}
          onClose={() => setOpen(undefined)}
        />
      )}
    </>
  );
}

interface ChartProps {
  chart: Chart;
  typed: unknown;
  onType: (values: unknown) => void;
  onSave: (values: Values | null) => Promise<unknown>;
  onClose: () => void;
}

function ChartDialog({ chart, typed, onType, onSave, onClose }: ChartProps) {
  const finish = () => (onType(undefined), onClose());
  const save = async (values: Values | null) => (await onSave(values)) && onClose();
  // Closing keeps what was typed, as in every other field. Numbers that are refused wait, marked as not saved.
  const close = () => (typed && void onSave(typed as Values), onClose());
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
    <Dialog wide title={chart.title} onClose={close} actions={actions}>
      <p class="muted">
        {chart.form.help} {SOURCES[chart.source][2]} Lengths show in inches. Type any unit, as in 30 cm.
      </p>
      <Parts form={chart.form} label={chart.title} value={typed ?? chart.values} onChange={onType} />
    </Dialog>
  );
}
