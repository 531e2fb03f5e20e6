import { useLocation } from "preact-iso/router";
import { useEffect, useState } from "preact/hooks";
import { api, type Refusal, unwrap, type Wire } from "../api";
import { Badge, Button, Dialog, Notice } from "../ui";
import { type Draft, edit, inTurn } from "./draft";
import { Parts, type Values } from "./FormField";
import { type Fault, isWithin, OwnGame } from "./OwnFields";
import { counted, worded } from "./units";
import { unsaved } from "./unsaved";

type Chart = Wire["ChartView"];
type Typed = Record<string, Values>;

const AT_REST = 350; // milliseconds after the last key

const faultsOf = (values: Typed) => unwrap(api.POST("/api/draft/charts/faults", { body: { values } }));

/** The charts of a club's own game. One may need another, so all that is typed waits until it is sound together. */
export function OwnRules({ draft, charts }: { draft: Draft; charts: Chart[] }) {
  const [typed = {}, setTyped] = unsaved<Typed>(draft, "charts");
  const [open, setOpen] = useState<string | undefined>(useLocation().query.chart);
  const [faults, setFaults] = useState<Fault[]>([]);
  const waiting = Object.keys(typed).length > 0;
  const check = () =>
    faultsOf(typed).then(
      (found) => found.map((fault) => ({ ...fault, text: worded(fault.text) })),
      (refusal: Refusal) => [{ path: [], place: "", text: refusal.message }],
    );
  useEffect(() => {
    if (!waiting) return setFaults([]);
    let wanted = true;
    const timer = setTimeout(() => check().then((found) => wanted && setFaults(found)), AT_REST);
    return () => ((wanted = false), clearTimeout(timer));
  }, [JSON.stringify(typed)]);
  const save = async () => {
    const found = await inTurn(check);
    setFaults(found);
    if (found.length || !(await edit({ do: "charts", values: typed }))) return false;
    // Whatever has been typed meanwhile still waits.
    const [now = {}] = unsaved<Typed>(draft, "charts");
    setTyped(Object.fromEntries(Object.entries(now).filter(([key, values]) => values !== typed[key])));
    return true;
  };
  const discard = (key: string) =>
    setTyped(Object.fromEntries(Object.entries(typed).filter(([each]) => each !== key)));

  const names: Record<string, string[]> = {};
  for (const [kind, known] of Object.entries(draft.vocabulary.names)) {
    const also =
      kind === "words"
        ? ["troops", "weapons", "states", "counters", "formations"]
        : kind === "modified"
          ? ["rolls"]
          : [kind];
    names[kind] = [...new Set([...known, ...also.flatMap((key) => Object.keys(typed[key] ?? {}))])];
  }
  names.sides = Object.keys(draft.side_colours);
  const chart = charts.find(({ key }) => key === open);
  const list = (shown: Fault[]) =>
    shown.slice(0, 5).map(({ path: [key], place, text }) => (
      <Notice tone="bad">
        <div class="row">
          <span class="grow">
            {place && <b>{place}: </b>}
            {text}
          </span>
          {key && key !== open && <Button onClick={() => setOpen(String(key))}>Go there</Button>}
        </div>
      </Notice>
    ));
  const tile = ({ key, title, form, values }: Chart) => {
    const size = form.kind === "map" ? Object.keys(typed[key] ?? values).length : undefined;
    return (
      <button key={key} type="button" class="pick" onClick={() => setOpen(key)}>
        <span class="grow">{title}</span>
        {faults.some((fault) => isWithin([key], fault)) ? (
          <Badge tone="bad">to mend</Badge>
        ) : typed[key] ? (
          <Badge tone="warn">not saved</Badge>
        ) : (
          size !== undefined && <small>{size || "none"}</small>
        )}
      </button>
    );
  };
  return (
    <OwnGame.Provider value={{ names, faults }}>
      <div class="grid charts">{charts.map(tile)}</div>
      {!chart && list(faults)}
      {!chart && waiting && (
        <div class="row">
          <Button kind="primary" onClick={save}>
            Use these numbers
          </Button>
          <Button onClick={() => setTyped({})}>
            Discard {counted(Object.keys(typed).length, "unsaved chart")}
          </Button>
        </div>
      )}
      {chart && (
        <Dialog
          key={chart.key}
          wide
          title={chart.title}
          onClose={() => (setOpen(undefined), waiting && void save())}
          actions={
            <>
              <div class="chart-faults stack" role="status">
                {list(faults.slice(0, 1))}
              </div>
              {typed[chart.key] && (
                <Button onClick={() => (discard(chart.key), setOpen(undefined))}>Discard</Button>
              )}
              <Button
                kind="primary"
                disabled={!waiting}
                onClick={async () => (await save()) && setOpen(undefined)}
              >
                Use these numbers
              </Button>
            </>
          }
        >
          <Parts
            open
            form={chart.form}
            label={chart.title}
            value={typed[chart.key] ?? chart.values}
            path={[chart.key]}
            onChange={(values) => setTyped({ ...typed, [chart.key]: values as Values })}
          />
        </Dialog>
      )}
    </OwnGame.Provider>
  );
}
