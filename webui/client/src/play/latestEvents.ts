import type { Wire } from "../api";

type View = Wire["View"];

const lastTime = (view: View) => view.log.at(-1)?.time ?? 0;
const hits = (card?: Wire["UnitCard"]) =>
  card?.figures.reduce((sum, figure) => sum + figure.hits, 0) ?? Infinity;

/** What the open action has told so far, or else the last one. */
export class LatestEvents {
  private since = Infinity;
  private before?: View;
  private telling = false; // the open action has added lines already

  follow(old: View | undefined, view: View) {
    const grown = !old || lastTime(view) > lastTime(old);
    // After an undo or a reload, the lines told at the log's last moment stand in for the whole action.
    if (!old || lastTime(view) < lastTime(old)) [this.since, this.before] = [lastTime(view) - 1e-3, view];
    else if ((grown || view.revision !== old.revision) && !this.telling)
      [this.since, this.before] = [lastTime(old), old];
    this.telling = !!view.waiting && (this.telling || grown);
  }

  lines(view: View) {
    return view.log.filter((line) => line.time > this.since);
  }

  /** The units that it has hurt. */
  hurt(view: View) {
    const earlier = (id: string) => this.before?.summary.units.find((card) => card.id === id);
    return view.summary.units.filter((card) => hits(card) > hits(earlier(card.id)));
  }
}
