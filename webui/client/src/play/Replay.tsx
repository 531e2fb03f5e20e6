import { useEffect, useState } from "preact/hooks";
import { useLocation, useRoute } from "preact-iso/router";
import { api, useLoad, type Wire } from "../api";
import { type Point, tableRegion } from "../table/geometry";
import { TableCanvas } from "../table/TableCanvas";
import { Button, ErrorState, Loading, Page, SelectField } from "../ui";
import { Standing } from "./Books";
import { Answer, Evidence } from "./disputes/VerdictDialog";
import { bare, useKeys } from "./keys";
import { Overlay } from "./Overlay";
import { stepped } from "./session";
import { Story } from "./Story";
import { Remark } from "./story/Remark";

const STEP = 2500; // milliseconds on each action while playing

interface Props {
  game: string;
  seat?: string;
  size: Point;
  steps: Step[];
}

type Step = Wire["ReplayStep"] & { verdict?: number };

/** Each dispute is a step of its own, after the action that it followed. */
const withDisputes = (steps: Wire["ReplayStep"][]): Step[] =>
  steps.flatMap((step) => [step, ...step.disputes.map((verdict) => ({ ...step, verdict }))]);

function Steps({ game, seat, size, steps }: Props) {
  const [at, setAt] = useState(0);
  const [scale, setScale] = useState(12);
  const [playing, setPlaying] = useState(false);
  const last = steps.length - 1;
  const step = steps[at]!;
  const go = (to: number) => setAt(Math.max(0, Math.min(last, to)));
  const {
    data: frame,
    refusal,
    reload,
  } = useLoad(
    () =>
      api.GET("/api/games/{game}/replay/{entry}", {
        params: { path: { game, entry: step.entry }, query: { seat, scale } },
      }),
    [step.entry, scale],
  );
  useEffect(() => {
    const timer = playing ? setTimeout(() => (at < last ? go(at + 1) : setPlaying(false)), STEP) : undefined;
    return () => clearTimeout(timer);
  }, [playing, at]);
  useKeys((event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[bare(event)];
    if (by) go(at + by);
    return !!by;
  });
  const verdict = frame?.verdicts.find(({ id }) => id === step.verdict);
  const turns = [...new Set(steps.map(({ turn }) => turn))];
  return (
    <div class="game replay">
      {verdict && (
        <div class="replayed-dispute stack">
          <Evidence game={game} verdict={verdict} />
        </div>
      )}
      <div class="table" hidden={!!verdict}>
        <TableCanvas
          label="The table as it stood"
          region={tableRegion(size)}
          picture={frame?.has_picture ? `/api/games/${game}/replay/${frame.entry}/picture` : null}
          onScale={(pixel) => setScale(stepped(1 / pixel))}
        >
          {() => frame && <Overlay shapes={frame.overlay} />}
        </TableCanvas>
      </div>
      <aside>
        <div class="panel stack">
          <div class="row ends">
            <SelectField
              label={`Action ${at + 1} of ${steps.length}`}
              value={String(step.turn)}
              options={turns.map((turn) => [String(turn), turn ? `Turn ${turn}` : "Set-up"])}
              onChange={(turn) => go(steps.findIndex((each) => String(each.turn) === turn))}
            />
            <Button icon="back" label="Previous action" disabled={!at} onClick={() => go(at - 1)} />
            <Button
              icon={playing ? "pause" : "play"}
              label={playing ? "Pause" : "Play"}
              onClick={() => setPlaying(!playing)}
            />
            <Button
              kind="primary"
              icon="next"
              label="Next action"
              disabled={at === last}
              onClick={() => go(at + 1)}
            />
          </div>
          <input
            type="range"
            aria-label="Action"
            min={0}
            max={last}
            value={at}
            onInput={(event) => go(event.currentTarget.valueAsNumber)}
          />
          <h2>{verdict ? `Dispute: ${verdict.title}` : step.title}</h2>
          {verdict && <Answer verdict={verdict} />}
          {refusal && <ErrorState refusal={refusal} retry={reload} />}
          {!step.verdict && !!frame?.lines.length && <Story lines={frame.lines} />}
          {!step.verdict && step.remarks.map((remark) => <Remark game={game} remark={remark} />)}
          {frame && <Standing standing={frame.summary.standing} />}
        </div>
      </aside>
    </div>
  );
}

export function Replay() {
  const [game, { seat }] = [useRoute().params.id!, useLocation().query];
  const params = { path: { game }, query: { seat } };
  const view = useLoad(() => api.GET("/api/games/{game}/view", { params }), [game, seat]);
  const steps = useLoad(() => api.GET("/api/games/{game}/replay", { params }), [game, seat]);
  return (
    <Page
      fill
      title={view.data ? `Replay: ${view.data.title}` : "Replay"}
      back={`/game/${game}${location.search}`}
    >
      <Loading of={view}>
        {({ size }) => (
          <Loading of={steps}>
            {(all) => <Steps game={game} seat={seat} size={size} steps={withDisputes(all)} />}
          </Loading>
        )}
      </Loading>
    </Page>
  );
}
