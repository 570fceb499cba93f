// Dialling and listening, with no module behind them.
import assert from "node:assert/strict";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { listenOn, openSockets } from "../../../dist/record/diagnostics/node/sockets.js";
import { keepDialling } from "../../../dist/record/diagnostics/reverse.js";
import { scratchFolder } from "../../trace/support/scratch.js";
import { eventually } from "./support/client.js";

const MOST_CONNECTIONS = 128;

/** `answerAll` sends a byte on each new connection until no more come, and returns them. */
function dialPeer(t) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const unanswered = [];
  const dial = (listener) => {
    unanswered.push(listener);
    return { close() {} };
  };
  const port = keepDialling(dial, { accept: () => ({ onData() {}, onClose() {} }) });

  function answerAll(afterwards) {
    const answered = [];
    while (unanswered.length > 0 && answered.length < 10 * MOST_CONNECTIONS) {
      answered.push(unanswered.shift());
      answered.at(-1).onData(Uint8Array.of(0));
      afterwards?.(answered.at(-1));
    }
    return answered;
  }
  function waitLong() {
    for (let second = 0; second < 5; second++) {
      t.mock.timers.tick(1000);
    }
  }
  return { port, answerAll, waitLong };
}

test("a peer that stalls in every command gets a limited number of connections", (t) => {
  const { answerAll, waitLong } = dialPeer(t);
  const stalled = answerAll();
  assert.equal(stalled.length, MOST_CONNECTIONS);
  waitLong();
  assert.equal(answerAll().length, 0);

  stalled[0].onClose();
  waitLong();
  assert.equal(answerAll().length, 1);
});

test("a peer that only sends rubbish is not dialled without a pause", (t) => {
  const { port, answerAll, waitLong } = dialPeer(t);
  const hangUp = (listener) => listener.onClose();
  assert.equal(answerAll(hangUp).length, MOST_CONNECTIONS);
  waitLong();
  assert.equal(answerAll(hangUp).length, MOST_CONNECTIONS);

  port.close();
  waitLong();
  assert.equal(answerAll(hangUp).length, 0);
});

test("a silent tool has a time limit, and one that waits for its answer has none", async (t) => {
  const path = join(scratchFolder(t), "port");
  let received;
  const port = await listenOn(path, {
    accept: () => ({ onData: (bytes) => (received = bytes), onClose() {} }),
  });
  const tool = connect(path);
  const socket = await eventually(() => [...openSockets][0]);
  t.after(() => {
    [tool, socket].forEach((end) => end.destroy());
    port.close();
  });

  assert.equal(socket.timeout, 30_000);
  tool.write("command");
  await eventually(() => received);
  assert.equal(socket.timeout, 0);
});
