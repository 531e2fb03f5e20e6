import assert from "node:assert/strict";
import { test } from "node:test";
import { Connection } from "../src/play/connection";

/** A connection in a pretend browser, whose clock and sockets the test works. */
function connected(t) {
  t.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  const [sockets, troubles, updates, page] = [[], [], [], new EventTarget()];
  class Socket {
    static OPEN = 1;
    sent = [];
    constructor() {
      sockets.push(this);
    }
    open() {
      this.readyState = Socket.OPEN;
      this.onopen();
      return this;
    }
    say = (message) => this.onmessage({ data: JSON.stringify(message) });
    send = (text) => this.sent.push(JSON.parse(text));
    close = () => (this.closed = true);
  }
  Object.assign(globalThis, {
    WebSocket: Socket,
    document: page,
    location: { host: "laptop", protocol: "http:" },
    addEventListener: page.addEventListener.bind(page),
    removeEventListener: page.removeEventListener.bind(page),
  });
  const connection = new Connection(
    "/live",
    { serial: 0 },
    {
      update: (update) => updates.push(update),
      trouble: (reason, final = false) => troubles.push({ reason, final }),
      dropped() {},
    },
  );
  const wait = (time) => t.mock.timers.tick(time);
  return {
    connection,
    sockets,
    troubles,
    updates,
    wait,
    fire: (name) => page.dispatchEvent(new Event(name)),
  };
}

test("a lost socket is opened again, and is told what the page shows by then", (t) => {
  const { connection, sockets, troubles, updates, wait } = connected(t);
  sockets[0].open().onclose();
  connection.show({ serial: 7 });
  assert.match(troubles.at(-1).reason, /Reconnecting/);
  wait(250);
  sockets[1].open().say({ kind: "update" });
  assert.deepEqual(sockets[1].sent, [{ serial: 7 }, { got: "view" }]);
  assert.deepEqual([troubles.at(-1).reason, updates.length], ["", 1]);
});

test("it tries less and less often, down to once in three seconds, until an update comes", (t) => {
  const { sockets, wait } = connected(t);
  const failsAndWaits = (time) => {
    const count = sockets.length;
    sockets.at(-1).onclose();
    wait(time - 1);
    assert.equal(sockets.length, count);
    wait(1);
    assert.equal(sockets.length, count + 1);
  };
  [250, 500, 1000, 2000, 3000, 3000].forEach(failsAndWaits);
  sockets.at(-1).open().say({ kind: "update" });
  failsAndWaits(250);
});

test("a socket that falls silent is replaced, and one that beats is kept", (t) => {
  const { sockets, wait } = connected(t);
  sockets[0].open();
  for (let beat = 0; beat < 10; beat++) (wait(2000), sockets[0].say({ kind: "beat" }));
  assert.equal(sockets.length, 1);
  (wait(9000), wait(250));
  assert.deepEqual([sockets[0].closed, sockets.length], [true, 2]);
});

test("a phone that wakes connects at once, unless it has only just heard from the laptop", (t) => {
  const { sockets, wait, fire } = connected(t);
  sockets[0].open();
  fire("visibilitychange");
  assert.equal(sockets.length, 1);
  wait(5000);
  fire("visibilitychange");
  assert.equal(sockets.length, 2);
});

test("the laptop's reason for hanging up stays while it can't be reached", (t) => {
  const { sockets, troubles, wait } = connected(t);
  sockets[0].open().say({ kind: "wait", detail: "The game was put away." });
  wait(250);
  sockets[1].onclose();
  assert.equal(troubles.at(-1).reason, "The game was put away.");
});

test("a refusal is final", (t) => {
  const { sockets, troubles, wait, fire } = connected(t);
  sockets[0].open().say({ kind: "refused", detail: "No seat." });
  wait(60_000);
  fire("online");
  assert.deepEqual([troubles.at(-1), sockets.length], [{ reason: "No seat.", final: true }, 1]);
});
