import "./story.css";
import { useState } from "preact/hooks";
import { api, attempt, useLoad, type Wire } from "../../api";
import { Button, Dialog, Empty, Loading, Switch } from "../../ui";
import type { Session } from "../session";
import { remarkPhoto } from "./Remark";

type Change = (moment: Wire["MomentView"], edit: Partial<Wire["MomentEdit"]>) => Promise<unknown>;

interface RowProps {
  game: string;
  moment: Wire["MomentView"];
  change: Change;
  remove: (remark: number) => Promise<unknown>;
}

function Row({ game, moment, change, remove }: RowProps) {
  const { remark, caption } = moment;
  const [typed, setTyped] = useState<string | null>(null);
  const [sure, setSure] = useState(false);
  const save = async () => {
    if (typed !== null && typed !== caption) await change(moment, { caption: typed });
    setTyped((now) => (now === typed ? null : now));
  };
  return (
    <li class={moment.in_highlights ? "moment" : "moment left-out"}>
      <input
        type="checkbox"
        aria-label={`In the highlights: ${caption || "a photo"}`}
        checked={moment.in_highlights}
        onChange={() => change(moment, { chosen: !moment.in_highlights })}
      />
      {remark?.has_photo && <img src={remarkPhoto(game, remark)} alt={`A photo by ${remark.author}`} />}
      <div class="field">
        <textarea
          aria-label="Caption"
          rows={Math.max(1, Math.ceil((typed ?? caption).length / (innerWidth < 600 ? 26 : 70)))}
          maxLength={280}
          value={typed ?? caption}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onBlur={save}
        />
      </div>
      {moment.reworded && (
        <Button
          kind="quiet"
          icon="undo"
          label="Back to its own caption"
          onClick={() => change(moment, { caption: "" })}
        />
      )}
      {remark &&
        (sure ? (
          <Button kind="danger" onClick={() => remove(remark.id)}>
            Delete
          </Button>
        ) : (
          <Button kind="quiet" icon="trash" label="Delete it from the game" onClick={() => setSure(true)} />
        ))}
    </li>
  );
}

/** The umpire drops and adds moments, and rewords their captions. */
export function Moments({
  session,
  minutes,
  onClose,
}: {
  session: Session;
  minutes: number;
  onClose: () => void;
}) {
  const { game } = session;
  const [everything, setEverything] = useState(false);
  const moments = useLoad(
    () => api.GET("/api/games/{game}/moments", { params: { path: { game }, query: { minutes } } }),
    [session.view.revision, JSON.stringify(session.view.settings)],
  );
  const [touched, setTouched] = useState<string[]>([]);
  const change: Change = async ({ key, in_highlights }, edit) => {
    setTouched((keys) => [...keys, key]);
    const params = { path: { game, key } };
    const body = (edit.caption && in_highlights ? { ...edit, chosen: true } : edit) as Wire["MomentEdit"];
    await attempt(api.PATCH("/api/games/{game}/moments/{key}", { params, body }));
    moments.reload();
  };
  const remove = (remark: number) =>
    attempt(api.DELETE("/api/games/{game}/remarks/{remark}", { params: { path: { game, remark } } })).then(
      moments.reload,
    );
  // A caption that is still being typed is saved by leaving it.
  const close = () => {
    (document.activeElement as HTMLElement | null)?.blur();
    onClose();
  };
  return (
    <Dialog
      wide
      title="Moments and captions"
      onClose={close}
      actions={
        <Button kind="primary" onClick={close}>
          Done
        </Button>
      }
    >
      <p class="muted">
        Those that are ticked are in the highlights. A caption is the same in every film and in the report.
      </p>
      <Switch label="Show those that are left out" value={everything} onChange={setEverything} />
      <Loading of={moments}>
        {(all) => {
          const shown = all.filter(
            (each) => everything || each.in_highlights || each.remark || touched.includes(each.key),
          );
          if (!all.length) return <Empty icon="film" title="Nothing has happened yet" />;
          return [...new Set(shown.map(({ turn }) => turn))].map((turn) => (
            <section key={turn}>
              <h3 class="caption">{turn ? `Turn ${turn}` : "Set-up"}</h3>
              <ul class="moments">
                {shown
                  .filter((moment) => moment.turn === turn)
                  .map((moment) => (
                    <Row key={moment.key} game={game} moment={moment} change={change} remove={remove} />
                  ))}
              </ul>
            </section>
          ));
        }}
      </Loading>
    </Dialog>
  );
}
