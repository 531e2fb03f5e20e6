import { batch, signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { api, attempt, type Wire } from "../api";
import { Connection } from "./connection";
import { LatestEvents } from "./latestEvents";

export type View = Wire["View"];
export type Action = Wire["Action"];
/** The parts of a view that cost something, and so are sent only to a screen that shows them. */
type Wants = Pick<Wire["Focus"], "shots" | "speech">;
export type Focus = Omit<Wire["Focus"], keyof Wants>;

export const UMPIRE = "umpire";
export const PUBLIC = "public";

const UNFOCUSED = { unit: null, action: null, tape: null, slop: [], path: [] };
const CATCH_UP = 4000; // milliseconds that a button stays busy for, if the view that follows it never comes

/** Rounds a scale to a step of a fifth, so that a pinch asks for few overlays. */
export const stepped = (scale: number) =>
  Math.min(400, Math.max(1, 1.2 ** Math.round(Math.log(scale) / Math.log(1.2))));

/** One seat's live connection to a game, and all that it can ask of it. */
export class Session {
  readonly update = signal<Wire["Update"] | null>(null);
  readonly picture = signal<string | null>(null);
  readonly trouble = signal({ reason: "", final: false });
  readonly focus = signal<Focus>({ ...UNFOCUSED, scale: 12 });
  readonly latest = new LatestEvents();
  private serial = 0;
  private picked = signal(0); // the serial that asked for what is in focus
  private width = 0;
  private wants: Wants = { shots: true, speech: "off" };
  private connection: Connection;
  private waiting: { serial: number; resolve: () => void }[] = [];

  constructor(
    readonly game: string,
    private seat?: string,
    private camera?: number,
  ) {
    this.connection = new Connection({ game, seat }, this.look(), {
      update: (update) => this.take(update),
      picture: (jpeg) => this.showPicture(jpeg),
      dropped: () => this.pick(),
      trouble: (reason, final = false) => {
        if (reason !== this.trouble.value.reason) this.trouble.value = { reason, final };
      },
    });
  }

  /** Only for components that are shown once the first update has come. */
  get view(): View {
    return this.update.value!.view;
  }

  get venue(): Wire["Venue"] {
    return this.update.value!.venue;
  }

  get umpire() {
    return this.view.seat === UMPIRE;
  }

  /** Against the computer, the umpire's device plays from a side's seat, since the umpire's view shows every secret. */
  get inCharge() {
    const { seat, settings } = this.view;
    const opposed = seat !== PUBLIC && Object.keys(settings.computer).length > 0;
    return this.umpire || (opposed && this.venue.held === UMPIRE);
  }

  get centimetres() {
    return this.view.settings.units === "cm";
  }

  /** Of the side that is to act. Where several are, this seat's own comes first. */
  get actingColour() {
    const { prompt, summary, seat, seats, sides } = this.view;
    const acting = prompt?.by ?? (summary.to_act.includes(seat) ? seat : summary.to_act[0]);
    return sides[seats.find(({ key }) => key === acting)?.side ?? ""]?.colour;
  }

  /** The part of a request that says which game and seat it is for. */
  get params() {
    return { path: { game: this.game }, query: { seat: this.seat } };
  }

  /** The same for a request that only the umpire may make, whichever seat this screen shows. */
  get umpireParams() {
    return { path: { game: this.game } };
  }

  /** Whether the view answers what is in focus now. */
  get current() {
    return this.update.value!.serial >= this.picked.value;
  }

  card(unit?: string | null) {
    return this.view.summary.units.find((card) => card.id === unit);
  }

  close() {
    this.connection.close();
    if (this.picture.value) URL.revokeObjectURL(this.picture.value);
  }

  /** Focuses on these, and on nothing else. */
  pick(focus: Partial<Focus> = {}) {
    batch(() => {
      this.focus.value = { ...UNFOCUSED, scale: this.focus.value.scale, ...focus };
      void this.refresh();
      this.picked.value = this.serial;
    });
  }

  want(wants: Partial<Wants>) {
    this.wants = { ...this.wants, ...wants };
    void this.refresh();
  }

  ownDice(seat: string) {
    return this.view.settings.own_dice.includes(seat);
  }

  /** Remembers, for every screen, whether a seat rolls real dice. */
  async useOwnDice(seat: string, own = true) {
    if (own !== this.ownDice(seat))
      await attempt(api.PUT("/api/games/{game}/own-dice", { params: this.params, body: { seat, own } }));
  }

  /** `scale` sizes the labels, and `width` is the picture's on the screen. */
  zoom(scale: number, width: number) {
    const [old, pixels] = [
      this.focus.value,
      Math.round(stepped(width / 100) * 100 * Math.min(devicePixelRatio, 2)),
    ];
    if (stepped(scale) === old.scale && pixels === this.width) return;
    this.width = width && pixels;
    this.focus.value = { ...old, scale: stepped(scale) };
    void this.refresh();
  }

  /** Sends a change, and resolves once the page shows it. False if it was refused. */
  async change(reply: Parameters<typeof attempt>[0]): Promise<boolean> {
    const accepted = (await attempt(reply, this.centimetres)) !== undefined;
    await this.refresh();
    return accepted;
  }

  async declare(action: Action, app_dice = false) {
    const { revision, actions, shots } = this.view;
    const unit = actions.includes(action)
      ? null
      : shots.includes(action)
        ? action.unit
        : this.focus.value.unit;
    const body = { revision, unit, key: action.key, allow: action.reasons.length > 0, app_dice };
    const picked = this.picked.value;
    const reply = api.POST("/api/games/{game}/declare", { params: this.params, body });
    // What the player has picked while waiting is for the next action.
    if ((await attempt(reply, this.centimetres)) && picked === this.picked.value) this.pick();
    await this.refresh();
  }

  /** With no answer, the app rolls or draws, or the stands are taken as they are. */
  answer(given?: Partial<Wire["Answer"]>, path = this.focus.value.path) {
    const answer = given && { key: "", paths: {}, allow: false, unasked: false, by_eye: false, ...given };
    const body = { revision: this.view.revision, answer, path };
    return this.change(api.POST("/api/games/{game}/answer", { params: this.params, body }));
  }

  /** The umpire accepts every stand where it now is. */
  acceptPlaces(note = "") {
    const body = { revision: this.view.revision, note };
    return this.change(api.POST("/api/games/{game}/correct", { params: this.umpireParams, body }));
  }

  private look(): Wire["ViewRequest"] {
    return {
      serial: this.serial,
      focus: { ...this.focus.value, ...this.wants },
      width: this.width,
      camera: this.camera,
    };
  }

  /** Resolves once the page shows the game as it is now. */
  refresh(): Promise<void> {
    // Calls in one turn of the event loop share a message.
    const serial = ++this.serial;
    queueMicrotask(() => serial === this.serial && this.connection.show(this.look()));
    return new Promise((resolve) => {
      this.waiting.push({ serial, resolve });
      setTimeout(resolve, CATCH_UP);
    });
  }

  private take(update: Wire["Update"]) {
    const [old, { view }] = [this.update.value?.view, update];
    const moved = old && old.revision !== view.revision;
    this.latest.follow(old, view);
    batch(() => {
      this.update.value = update;
      const { unit, path } = this.focus.value;
      if (moved && (path.length || (unit && view.waiting))) this.pick();
    });
    for (const { serial, resolve } of this.waiting) if (serial <= update.serial) resolve();
    this.waiting = this.waiting.filter(({ serial }) => serial > update.serial);
  }

  private async showPicture(jpeg: Blob) {
    const image = new Image();
    image.src = URL.createObjectURL(jpeg);
    // Decoded first, so that the table never blinks.
    await image.decode().catch(() => undefined);
    const old = this.picture.value;
    this.picture.value = image.src;
    if (old) setTimeout(() => URL.revokeObjectURL(old), 2000);
  }
}

export function useSession(game: string, seat?: string, camera?: number): Session {
  const session = useMemo(() => new Session(game, seat, camera), [game, seat, camera]);
  useEffect(() => () => session.close(), [session]);
  return session;
}
