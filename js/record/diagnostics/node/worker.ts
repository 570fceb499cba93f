// The sockets' thread. It passes bytes to and from the script's, and knows nothing of their meaning.
import { once } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import type { Connection, ConnectionListener } from "../transport.js";
import {
  type Assignment,
  HAS_MAIL,
  type LetterToScript,
  type LetterToSockets,
  sharedCells,
  STAGE,
  Stage,
} from "./letters.js";
import { connectTo, listenOn, openSockets } from "./sockets.js";

/** How long an exit waits for a tool that does not read. */
const DRAIN_MS = 1000;
const RECHECK_BUFFER_MS = 20;

interface Link {
  readonly connection: Connection;
  /** The connection's, for the script's thread to see. */
  readonly bufferedAmount: Int32Array;
  recheck?: NodeJS.Timeout;
}

const { mode, path, greeting, mailbox, cells } = workerData as Assignment;
const links = new Map<number, Link>();
let lastId = 0;

function post(letter: LetterToScript): void {
  mailbox.postMessage(letter);
  Atomics.store(cells, HAS_MAIL, 1);
}

function accept(connection: Connection): ConnectionListener {
  const id = ++lastId;
  const bufferedAmount = sharedCells(1);
  links.set(id, { connection, bufferedAmount });
  post({ kind: "opened", id, bufferedAmount });
  return {
    onData(bytes) {
      // A copy, since a view would take its whole buffer along.
      post({ kind: "received", id, bytes: new Uint8Array(bytes) });
    },
    onClose() {
      if (links.has(id)) {
        post({ kind: "gone", id });
      }
    },
  };
}

function publishBufferedAmount(link: Link): void {
  const amount = link.connection.bufferedAmount;
  Atomics.store(link.bufferedAmount, 0, amount);
  clearTimeout(link.recheck);
  if (amount > 0) {
    link.recheck = setTimeout(publishBufferedAmount, RECHECK_BUFFER_MS, link);
  }
}

function send(id: number, bytes: Uint8Array<ArrayBuffer>): void {
  const link = links.get(id);
  if (link !== undefined) {
    link.connection.send(bytes);
    publishBufferedAmount(link);
  }
}

function close(id: number): void {
  const link = links.get(id);
  links.delete(id);
  clearTimeout(link?.recheck);
  link?.connection.close();
}

function reach(stage: number): void {
  Atomics.store(cells, STAGE, stage);
  Atomics.notify(cells, STAGE);
}

async function closeAll(): Promise<void> {
  port.close();
  reach(Stage.unreachable);

  [...links.keys()].forEach(close);
  const signal = AbortSignal.timeout(DRAIN_MS);
  const closings = [...openSockets].map((socket) => once(socket, "close", { signal }));
  openSockets.forEach((socket) => socket.destroySoon());
  await Promise.allSettled(closings);
  openSockets.forEach((socket) => socket.destroy());
  reach(Stage.drained);
  mailbox.close();
}

const host = { greeting, accept };
const port = mode === "listen" ? await listenOn(path, host) : connectTo(path, host);

mailbox.on("message", (letter: LetterToSockets) => {
  if (letter.kind === "send") {
    send(letter.id, letter.bytes);
  } else if (letter.kind === "close") {
    close(letter.id);
  } else {
    void closeAll();
  }
});
parentPort?.postMessage("ready");
