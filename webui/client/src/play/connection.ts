import type { Refusal, Wire } from "../api";
import { type Address, Polling } from "./polling";

interface Listener {
  update: (update: Wire["Update"]) => void;
  picture: (jpeg: Blob) => Promise<void>;
  /** With an empty reason, the line is up. A `final` trouble is not tried again. */
  trouble: (reason: string, final?: boolean) => void;
  /** The server hung up on purpose, perhaps because of what it was asked to show. */
  dropped: () => void;
}

const SILENCE = 9000; // milliseconds; the server beats every two seconds
const OPENING = 3000; // for the socket, before polling begins beside it
const FINAL = [401, 403, 404];
const LOST = "Reconnecting to the umpire's laptop…";

/**
 * The page's WebSocket. It mends itself, even where a sleeping phone dropped it without a word. While it won't open,
 * the page polls.
 */
export class Connection {
  private socket?: WebSocket;
  private timer?: number;
  private polling?: Polling;
  private polled = false; // the last poll was answered
  private failures = 0;
  private heard = 0;
  /** Why the server last hung up, which still holds if it has since stopped listening. */
  private reason = LOST;

  constructor(
    private address: Address,
    private look: Wire["ViewRequest"],
    private listener: Listener,
  ) {
    this.connect();
    document.addEventListener("visibilitychange", this.wake);
    addEventListener("online", this.wake);
  }

  show(look: Wire["ViewRequest"]) {
    this.send((this.look = look));
    this.polling?.show(look);
  }

  close() {
    this.hangUp();
    this.stopPolling();
    document.removeEventListener("visibilitychange", this.wake);
    removeEventListener("online", this.wake);
  }

  private wake = () => {
    if (!document.hidden && (!this.socket || Date.now() - this.heard > SILENCE / 2)) this.connect();
  };

  private send(message: Wire["ViewRequest"] | Wire["Received"]) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  private hangUp() {
    clearTimeout(this.timer);
    if (this.socket) this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket?.close();
    this.socket = undefined;
  }

  private connect() {
    this.hangUp();
    const { game, seat } = this.address;
    const query = seat ? `?${new URLSearchParams({ seat })}` : "";
    const socket = new WebSocket(`ws://${location.host}/api/games/${encodeURIComponent(game)}/live${query}`);
    let opened = false;
    const pollUnlessOpened = () => socket === this.socket && !opened && this.poll();
    this.socket = socket;
    setTimeout(pollUnlessOpened, OPENING);
    socket.onopen = () => {
      opened = true;
      this.send(this.look);
    };
    socket.onmessage = ({ data }) => this.receive(data, socket);
    socket.onclose = () => {
      pollUnlessOpened();
      this.retry();
    };
    this.expectMore();
  }

  private poll() {
    this.polling ??= new Polling(this.address, this.look, {
      update: (update) => {
        this.polled = true;
        this.take(update);
      },
      picture: this.listener.picture,
      refused: (refusal) => this.pollRefused(refusal),
    });
  }

  private pollRefused({ status, message }: Refusal) {
    this.polled = false;
    if (status) this.reason = message;
    if (FINAL.includes(status)) this.close();
    else if (status) this.listener.dropped();
    this.listener.trouble(this.reason, FINAL.includes(status));
  }

  private stopPolling() {
    this.polling?.stop();
    [this.polling, this.polled] = [undefined, false];
  }

  private take(update: Wire["Update"]) {
    this.reason = LOST;
    this.listener.trouble("");
    this.listener.update(update);
  }

  private expectMore() {
    this.heard = Date.now();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.retry(), SILENCE);
  }

  private retry() {
    this.hangUp();
    if (!this.polled) this.listener.trouble(this.reason);
    const longest = this.polled ? 30_000 : 3000;
    this.timer = setTimeout(() => this.connect(), Math.min(250 * 2 ** this.failures++, longest));
  }

  private async receive(data: Blob | string, socket: WebSocket) {
    this.expectMore();
    if (typeof data !== "string") {
      await this.listener.picture(data);
      // A hidden tab is given no animation frames, and so asks for no pictures.
      requestAnimationFrame(() => socket === this.socket && this.send({ got: "picture" }));
      return;
    }
    const message: Wire["Update"] | Wire["Signal"] = JSON.parse(data);
    if (message.kind === "update") {
      this.failures = 0;
      this.stopPolling();
      this.take(message);
      this.send({ got: "view" });
    } else if (message.kind === "wait") {
      this.reason = message.detail;
      this.stopPolling();
      this.retry();
      this.listener.dropped();
    } else if (message.kind === "refused") {
      this.close();
      this.listener.trouble(message.detail, true);
    }
  }
}
