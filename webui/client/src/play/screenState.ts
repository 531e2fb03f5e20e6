import { signal } from "@preact/signals";
import { api, attempt, type Wire } from "../api";
import type { Point } from "../table/geometry";
import { missedBy } from "../table/gestures";
import { FINGER, StandDragger } from "./standDragger";
import type { Session } from "./session";
import { type Places, unitAt } from "./stands";
import { Tray } from "./tools/tray";

/** What a tap on the table does. */
export type Tool = "play" | "measure" | "dispute" | "hand" | "path";
export type Tab = "play" | "forces" | "log";
export type Thing = string | Point;

/** What one player is in the middle of on this screen, and what each tap means because of it. */
export class ScreenState {
  readonly dragger: StandDragger;
  readonly tray = new Tray();
  readonly tab = signal<Tab>("play");
  /** The first end of a tape. */
  readonly from = signal<Thing | null>(null);
  /** A proposal that the pointer is over. */
  readonly preview = signal<Places | null>(null);
  /** The verdict that is open on this screen. */
  readonly verdict = signal<Wire["Verdict"] | null>(null);
  /** Inches by which the first end may be out. */
  private fromSlop = 0;
  private chosen = signal<Tool | null>(null);
  /** How many tools and units have been taken up. */
  private taken = 0;

  constructor(readonly session: Session) {
    this.dragger = new StandDragger(session);
  }

  get tool(): Tool {
    return this.chosen.value ?? (this.session.venue.measuring ? "measure" : "play");
  }

  /** The point picked for a prompt. It travels as a path of one point, so that the rule can check it. */
  get aim(): Point | null {
    const { prompt, yours } = this.session.view;
    return yours && prompt?.kind === "point" ? (this.session.focus.value.path[0] ?? prompt.proposal) : null;
  }

  /** Takes up a tool or, with none, goes back to the game. */
  use(tool: Tool | null) {
    const { unit, path, tape, slop } = this.session.focus.value;
    const argued = tool === "dispute" && this.tool === "measure"; // what was just measured
    this.taken++;
    this.chosen.value = tool;
    this.tray.open.value = null;
    this.tab.value = "play";
    this.from.value = tool === "measure" || tool === "dispute" ? (unit ?? null) : null;
    this.dragger.take([]);
    this.session.pick(argued && tape ? { path, tape, slop } : { path });
  }

  /** Goes back to the game once a change is accepted, unless the player has moved on while waiting. */
  async finish(accepted: Promise<boolean>) {
    const { taken } = this;
    if ((await accepted) && taken === this.taken) this.use(null);
  }

  /** A new prompt, or none: what was picked for the last one no longer holds. */
  clear() {
    this.preview.value = null;
    // A move that has just been booked can still be adjusted, and turned by its knob.
    if (this.dragger.held.some(({ unit }) => unit !== this.session.view.booked?.unit)) this.dragger.take([]);
    if (!this.session.view.booked) this.dragger.single.value = false;
    if (this.tool === "path") this.chosen.value = null;
  }

  select(unit: string) {
    if (this.tray.open.value) this.use(null);
    this.taken++;
    this.chosen.value = null;
    this.tab.value = "play";
    if (this.tool === "measure") this.addEnd(unit);
    else this.session.pick({ unit });
  }

  placeByHand(stands: string[]) {
    this.use("hand");
    this.dragger.take(stands);
  }

  /** Steps back by one tap. */
  back() {
    const { unit, action } = this.session.focus.value;
    if (action && !this.chosen.value) this.session.pick({ unit });
    else this.use(null);
  }

  grab(point: Point, pixel: number) {
    if (this.tray.onTap) return null;
    const { turn, has_picture } = this.session.view;
    // Otherwise a drag that was meant to pan would move a unit out of turn.
    const any =
      this.tool === "hand" || (this.tool === "play" && !turn && !has_picture && !this.dragger.asked.length);
    return any || this.tool === "play" ? this.dragger.grab(point, pixel, any) : null;
  }

  tap(point: Point, pixel: number) {
    const { session, dragger, tool } = this;
    const { view, focus } = session;
    const unit = unitAt(view, point, FINGER * pixel * (tool === "play" ? 1 : 0.5));
    if (this.tray.onTap) return void this.tray.onTap(point, unit);
    if (this.tray.open.value && !view.yours) this.use(null);
    this.tab.value = "play";
    if (tool === "measure" || tool === "dispute") this.addEnd(unit || point, missedBy() * pixel);
    else if (tool === "path") session.pick({ path: [...focus.value.path, point].slice(0, 200) });
    else if (tool === "hand") {
      if (!dragger.takeAt(point, pixel, true)) dragger.putAt(point);
    } else if (view.yours && view.prompt?.kind === "point") session.pick({ path: [point] });
    else if (dragger.asked.length) {
      // A stray tap must not overrule the camera.
      if (!dragger.takeAt(point, pixel, false) && dragger.held.every((stand) => stand.state !== "seen"))
        dragger.putAt(point);
    } else void this.tapUnit(unit);
  }

  /** Sets an end of the tape more closely. */
  moveEnd(end: number, to: Point, closer: number) {
    const { tape, slop } = this.session.focus.value;
    if (!tape) return void ([this.from.value, this.fromSlop] = [to, closer]);
    this.session.pick({
      tape: end ? [tape[0], to] : [to, tape[1]],
      slop: [0, 1].map((each) => (each === end ? closer : (slop[each] ?? 0))),
    });
  }

  dispute(asked: Wire["Dispute"]) {
    const { session } = this;
    const body = { ...asked, slop: session.focus.value.slop };
    const reply = api.POST("/api/games/{game}/disputes", { params: session.params, body });
    return this.finish(session.change(reply));
  }

  async reopen(verdict: number) {
    const { params, centimetres } = this.session;
    const path = { ...params.path, verdict };
    const reply = api.GET("/api/games/{game}/disputes/{verdict}", { params: { ...params, path } });
    this.verdict.value = (await attempt(reply, centimetres)) ?? null;
  }

  private async tapUnit(tapped?: string) {
    const { session } = this;
    // A quick second tap can come before the first unit's targets have.
    if (!session.current) await session.refresh();
    const { unit } = session.focus.value;
    this.dragger.take([]);
    if (!tapped || tapped === unit) return session.pick();
    const { unit_actions, settings } = session.view;
    const ways = unit_actions.filter((action) => action.unit === unit && action.target === tapped);
    // With ranges hidden they come in no order of merit.
    const aimed = (settings.hide_ranges && ways.find((action) => action.intent?.does === "fire")) || ways[0];
    // A unit that can't act has targets too, but a tap on an enemy that can act is meant for that enemy.
    const meant =
      aimed && (!aimed.reasons.length || session.card(unit)?.ready || !session.card(tapped)?.ready);
    session.pick(
      meant && aimed.key !== session.focus.value.action ? { unit, action: aimed.key } : { unit: tapped },
    );
  }

  private addEnd(end: Thing, slop = 0) {
    const [from, fromSlop] = [this.from.value, this.fromSlop];
    this.fromSlop = slop;
    this.from.value = from ? null : end;
    if (!from || from === end) return this.session.pick();
    this.session.pick({ tape: [from, end], slop: [fromSlop, slop] });
  }
}
