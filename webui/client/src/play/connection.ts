import type { Wire } from "../api";

interface Listener {
  update: (update: Wire["Update"]) => void;
  picture: (jpeg: Blob) => Promise<void>;
  /** With an empty reason, the line is up. A `final` trouble is not tried again. */
  trouble: (reason: string, final?: boolean) => void;
  /** The server hung up on purpose, perhaps because of what it was asked to show. */
  dropped: () => void;
}

const SILENCE = 9000; // milliseconds; the server beats every two seconds
const LOST = "Reconnecting to the umpire's laptop…";

/** The page's WebSocket. It mends itself, even where a sleeping phone dropped it without a word. */
export class Connection {
  private socket?: WebSocket;
  private timer?: number;
  private failures = 0;
  private heard = 0;
  /** Why the server last hung up, which still holds if it has since stopped listening. */
  private reason = LOST;

  constructor(
    private path: string,
    private look: Wire["Look"],
    private listener: Listener,
  ) {
    this.connect();
    document.addEventListener("visibilitychange", this.wake);
    addEventListener("online", this.wake);
  }

  show(look: Wire["Look"]) {
    this.send((this.look = look));
  }

  close() {
    this.hangUp();
    document.removeEventListener("visibilitychange", this.wake);
    removeEventListener("online", this.wake);
  }

  private wake = () => {
    if (!document.hidden && (!this.socket || Date.now() - this.heard > SILENCE / 2)) this.connect();
  };

  private send(message: Wire["Look"] | Wire["Got"]) {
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
    const socket = (this.socket = new WebSocket(`ws://${location.host}${this.path}`));
    socket.onopen = () => this.send(this.look);
    socket.onmessage = ({ data }) => this.receive(data, socket);
    socket.onclose = () => this.retry();
    this.expectMore();
  }

  private expectMore() {
    this.heard = Date.now();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.retry(), SILENCE);
  }

  private retry() {
    this.hangUp();
    this.listener.trouble(this.reason);
    this.timer = setTimeout(() => this.connect(), Math.min(250 * 2 ** this.failures++, 3000));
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
      [this.failures, this.reason] = [0, LOST];
      this.listener.trouble("");
      this.listener.update(message);
      this.send({ got: "view" });
    } else if (message.kind === "wait") {
      this.reason = message.detail;
      this.retry();
      this.listener.dropped();
    } else if (message.kind === "refused") {
      this.close();
      this.listener.trouble(message.detail, true);
    }
  }
}
