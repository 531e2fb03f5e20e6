import { useLayoutEffect, useState } from "preact/hooks";
import type { Wire } from "../../api";
import { unitName } from "../../lengths";
import type { Point } from "../../table/geometry";
import { Button, LengthField } from "../../ui";
import type { ScreenState, Thing } from "../screenState";
import { ChartLink } from "./ChartLink";
import { capital, send, useTableTaps } from "./tray";

type Template = Wire["Template"];

const SHAPES: Template[] = [
  { shape: "round", length: 3, width: 0 },
  { shape: "cone", length: 8, width: 3 },
  { shape: "line", length: 12, width: 0 },
];

export function TemplatePanel({ ui }: { ui: ScreenState }) {
  const { session, tray } = ui;
  const { box, covered } = session.view.tools!;
  const choices = [
    ...Object.entries(box.templates).map(([name, template]) => ({ name, template })),
    ...SHAPES.map((template) => ({ name: "", template })),
  ];
  const { name, template } = tray.template.value ?? choices[0]!;
  const [[start, towards], setEnds] = useState<[Thing?, Point?]>([]);
  const round = template.shape === "round";
  // A cone can be no wider than a half circle, whatever is being typed.
  const width = template.shape === "cone" ? Math.min(template.width, 2 * template.length) : template.width;
  const laid: Wire["LayTemplate"] | null =
    start && (round || towards)
      ? { tool: "template", name, template: { ...template, width }, start, towards: towards ?? null }
      : null;
  useTableTaps(tray, (point, unit) => setEnds(round ? [point] : start ? [start, point] : [unit || point]));
  useLayoutEffect(() => {
    // The template itself shows where it starts, unless it is yet to be pointed or may not be seen.
    const hidden = session.view.settings.hide_ranges && !session.umpire;
    ui.from.value = laid && !hidden ? null : (start ?? null);
    session.pick({ template: laid });
  }, [JSON.stringify([laid, start])]);

  const resize = (change: Partial<Template>) =>
    (tray.template.value = { name, template: { ...template, ...change } });
  const lay = () => ui.finish(send(session, laid!));
  const unit = unitName(session.centimetres);
  const asks = round
    ? "Tap where its centre goes."
    : start
      ? "Now tap where it points."
      : "Tap the unit or the point that it starts from.";
  return (
    <>
      <div class="row even" role="group" aria-label="Templates">
        {choices.map((choice) => (
          <Button
            pressed={choice.name === name && choice.template.shape === template.shape}
            onClick={() => {
              tray.template.value = choice;
              if (round !== (choice.template.shape === "round")) setEnds([]);
            }}
          >
            {capital(choice.name || choice.template.shape)}
          </Button>
        ))}
      </div>
      {laid ? (
        <section class="prompt stack" aria-label="Under the template" aria-live="polite">
          {covered?.lines.map((line) => (
            <b>{line}</b>
          ))}
          <div class="row even">
            <Button kind="primary" disabled={!!session.view.waiting} onClick={lay}>
              Lay it, for the log
            </Button>
            {!round && <Button onClick={() => setEnds([])}>Start elsewhere</Button>}
          </div>
        </section>
      ) : (
        <p class="question">{asks}</p>
      )}
      {!name && (
        <div class="row ends" key={template.shape}>
          <LengthField
            label={round ? "Diameter" : "Length"}
            unit={unit}
            min={0.1}
            max={200}
            value={template.length}
            onChange={(length) => resize({ length })}
          />
          {!round && (
            <LengthField
              label="Width"
              unit={unit}
              min={template.shape === "cone" ? 0.1 : 0}
              max={template.shape === "cone" ? 2 * template.length : 400}
              value={width}
              onChange={(width) => resize({ width })}
            />
          )}
        </div>
      )}
      <ChartLink session={session} chart="templates" label="Keep your own templates" />
    </>
  );
}
