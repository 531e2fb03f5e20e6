import { signal } from "@preact/signals";
import { api, type Wire } from "../api";
import { distance, type Point } from "../table/geometry";
import type { Drag } from "../table/gestures";
import type { Session } from "./session";
import {
  carriedTo,
  heading,
  inLine,
  middle,
  offset,
  type Place,
  placeAt,
  type Places,
  standAt,
} from "./stands";

export const FINGER = 22; // pixels from a thing's edge that still count as on it
const RESEND = 200; // milliseconds between reports of a drag, each of which brings a fresh check of the move

/** Moves stands on the screen. They follow the finger at once, and the server catches up. */
export class StandDragger {
  readonly draft = signal<Places>({});
  /** Drags one stand in place of its whole unit. */
  readonly single = signal(false);
  private taken = signal<string[]>([]);
  private sending: Promise<unknown> = Promise.resolve();
  private unsent: Places | null = null;
  private dragging = false;

  constructor(private session: Session) {}

  /** The stands that this seat is being asked to put down. */
  get asked(): string[] {
    const { prompt, yours } = this.session.view;
    return yours && prompt?.kind === "place" ? prompt.stands.map((stand) => stand.id) : [];
  }

  /** With moves followed, a unit that is only drawn is moved or put back by dragging it, with no tap first. */
  private movesFirst({ unit, state }: Wire["StandView"]): boolean {
    const { settings, moves, booked, strays, tools } = this.session.view;
    const shifted = [...moves, booked, ...strays].some((each) => each?.unit === unit);
    const moving = this.session.card(unit)?.ready || shifted;
    return settings.follow_moves && state === "hand" && !this.asked.length && !!(moving || tools?.free);
  }

  /** Whether some of them are to come off the table. */
  get lifting(): boolean {
    const { prompt } = this.session.view;
    const goal = prompt?.kind === "place" && prompt.forced && prompt.proposals[0]?.places;
    return !!goal && this.asked.some((id) => !goal[id]);
  }

  /** The stands that a tap, the handle or a turn button moves. */
  get held() {
    const ids = this.taken.value.length ? this.taken.value : this.asked;
    return this.session.view.stands.filter((stand) => stand.movable && ids.includes(stand.id));
  }

  get places(): Places {
    const known = this.held.map((stand) => [stand.id, this.draft.value[stand.id] ?? stand.place] as const);
    return Object.fromEntries(known.filter((pair): pair is [string, Place] => !!pair[1]));
  }

  take(ids: string[]) {
    this.taken.value = ids;
  }

  /** Takes up what is at a point, out of the stands asked for or out of all that this seat may move. */
  takeAt(point: Point, pixel: number, any: boolean): boolean {
    const free = this.session.view.stands
      .filter((stand) => stand.movable && (any || this.asked.includes(stand.id) || this.movesFirst(stand)))
      .map((stand) => ({ ...stand, place: this.draft.value[stand.id] ?? stand.place }));
    const found = standAt(free, point, FINGER * pixel * 0.6);
    const unit = free.filter((stand) => stand.unit === found?.unit && stand.place);
    if (found) this.take((this.single.value || this.lifting ? [found] : unit).map((stand) => stand.id));
    return !!found;
  }

  /** Where the knob that turns the held stands is drawn. */
  handle(pixel: number): [middle: Point, knob: Point] | null {
    const places = this.places;
    if (this.lifting || !Object.keys(places).length) return null;
    const centre = middle(places);
    const from: Point = [centre.x, centre.y];
    const radius = Math.max(...Object.values(places).map(({ x, y }) => distance(from, [x, y])));
    return [from, offset(centre, 0, radius + 0.6 + 34 * pixel)];
  }

  grab(point: Point, pixel: number, any: boolean): Drag | null {
    const knob = this.handle(pixel)?.[1];
    const turning = knob && distance(knob, point) < FINGER * pixel;
    if (!turning && !this.takeAt(point, pixel, any)) return null;
    const start = this.places;
    const centre = middle(start);
    const carry = (to: Point, dragging: boolean) => {
      const shifted: Point = [centre.x + to[0] - point[0], centre.y + to[1] - point[1]];
      const goal = turning
        ? { ...centre, facing: Math.round(heading(centre, to) / 5) * 5 }
        : placeAt(shifted, centre.facing);
      void this.put(carriedTo(start, goal), dragging);
    };
    return {
      move: (to) => carry(to, true),
      drop: (to) => carry(to, false),
      cancel: () => void this.put(start),
    };
  }

  /** Puts the held stands down around a point. Any that have no place yet take the one proposed, or form a line. */
  putAt(point: Point) {
    const { prompt } = this.session.view;
    const proposed = prompt?.kind === "place" ? prompt.proposals[0]?.places : undefined;
    const known: Places = { ...proposed, ...this.places };
    const shape = this.held.every((stand) => known[stand.id])
      ? Object.fromEntries(this.held.map((stand) => [stand.id, known[stand.id]!]))
      : inLine(this.held);
    // A stray tap must not carry off a whole unit that is only losing a stand.
    if (!this.held.length || (this.lifting && !this.taken.value.length)) return;
    const { x, y, facing } = middle(shape);
    // An arrival's zone curves round the enemy, so newcomers swing round with it.
    const swing = prompt?.kind === "place" && prompt.arrival ? this.bearing(point) - this.bearing([x, y]) : 0;
    void this.put(carriedTo(shape, placeAt(point, facing + swing)));
  }

  /** The direction from a point to the nearest enemy of whoever is being asked. */
  private bearing(point: Point): number {
    const { session } = this;
    const own = session.view.seats.find((seat) => seat.key === session.view.prompt?.by)?.side;
    const enemies = session.view.stands.filter(
      ({ id, unit }) => !this.asked.includes(id) && (session.card(unit)?.side ?? own) !== own,
    );
    const near = standAt(enemies, point, Infinity)?.place;
    return near ? heading(placeAt(point, 0), [near.x, near.y]) : 0;
  }

  turn(degrees: number) {
    const centre = middle(this.places);
    void this.put(carriedTo(this.places, { ...centre, facing: centre.facing + degrees }));
  }

  /** Resolves once the server has every move made so far. */
  async settled() {
    while (this.unsent || Object.keys(this.draft.value).length) await this.sending;
  }

  put(places: Places, dragging = false) {
    this.dragging = dragging;
    this.draft.value = { ...this.draft.value, ...places };
    const queued = this.unsent;
    this.unsent = { ...queued, ...places };
    if (!queued) this.sending = this.sending.then(() => this.send());
    return this.sending;
  }

  private async send() {
    const [{ session, dragging }, places] = [this, this.unsent!];
    this.unsent = null;
    await session.change(
      api.POST("/api/games/{game}/place", { params: session.params, body: { places, dragging } }),
    );
    if (this.unsent) await new Promise((resolve) => setTimeout(resolve, RESEND));
    else this.draft.value = {};
  }
}
