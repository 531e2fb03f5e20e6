import { api, type Refusal, rest, unwrap, type Wire, within } from "../api";

// Milliseconds.
const VIEW_REST = 600;
const PICTURE_REST = 2000;
const PATIENCE = 9000;
const WIDEST = 4096; // pixels

export interface Address {
  game: string;
  seat?: string;
}

interface Listener {
  update: (update: Wire["Update"]) => void;
  picture: (jpeg: Blob) => Promise<void>;
  refused: (refusal: Refusal) => void;
}

/** Asks again and again for what a WebSocket would be told, since Safari sometimes won't open one to a laptop. */
export class Polling {
  private stopped = false;
  private hurry = () => {};
  private last = "";
  private pictured = false;

  constructor(
    private address: Address,
    private look: Wire["ViewRequest"],
    private listener: Listener,
  ) {
    void this.views();
    void this.pictures();
  }

  show(look: Wire["ViewRequest"]) {
    this.look = look;
    this.hurry();
  }

  stop() {
    this.stopped = true;
  }

  private get params() {
    return { path: { game: this.address.game }, query: { seat: this.address.seat } };
  }

  private async views() {
    while (!this.stopped) {
      const body = this.look;
      if (!document.hidden || !this.last) {
        const options = { params: this.params, body, signal: within(PATIENCE) };
        await unwrap(api.POST("/api/games/{game}/live", options)).then(
          (reply) => this.take(reply as Wire["Update"]),
          async (refusal: Refusal) => {
            [this.last, this.pictured] = ["refused", false];
            if (!this.stopped) this.listener.refused(refusal);
            await rest(VIEW_REST);
          },
        );
      }
      if (body === this.look) {
        await new Promise<void>((resolve) => setTimeout((this.hurry = resolve), VIEW_REST));
      }
    }
  }

  private take(update: Wire["Update"]) {
    const text = JSON.stringify(update);
    if (!this.stopped && text !== this.last) this.listener.update(update);
    [this.last, this.pictured] = [text, update.view.has_picture];
  }

  private async pictures() {
    while (!this.stopped) {
      const width = Math.min(this.look.width, WIDEST);
      const wanted = this.pictured && width > 0 && !document.hidden;
      if (wanted) {
        const params = { ...this.params, query: { ...this.params.query, width } };
        const asked = api.GET("/api/games/{game}/picture", {
          params,
          parseAs: "blob",
          signal: within(PATIENCE),
        });
        // Any trouble with the line shows in the views.
        const jpeg = await unwrap(asked).catch(() => undefined);
        if (jpeg && !this.stopped) await this.listener.picture(jpeg);
      }
      await rest(wanted ? PICTURE_REST : VIEW_REST);
    }
  }
}
