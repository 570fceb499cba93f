import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { profileOf } from "../../../support/profile.js";
import { holdsText } from "../../../support/utf16.js";
import { answerIn, collect, stop, TRACE_OFFSET } from "./messages.js";

const GREETING_SIZE = 34;

/** Only ends a test that would otherwise hang. */
const GIVE_UP_AFTER_MS = 60_000;

/** Waits until `find` returns something. */
export async function eventually(find) {
  for (const end = Date.now() + GIVE_UP_AFTER_MS; Date.now() < end; await setTimeout(20)) {
    const found = await find();
    if (found) {
      return found;
    }
  }
  throw new Error(`this never happened: ${find}`);
}

export function socketsIn(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isSocket())
    .map(({ name }) => join(folder, name));
}

/** Gathers what arrives on `socket`. */
function gather(socket) {
  const pieces = [];
  socket.on("data", (piece) => pieces.push(piece)).on("error", () => {});
  const received = () => Buffer.concat(pieces);
  const whole = new Promise((resolve) => socket.on("close", () => resolve(received())));
  async function atLeast(size) {
    while (received().length < size) {
      assert.ok(!socket.destroyed, "the connection was closed early");
      await Promise.race([new Promise((resolve) => socket.once("data", resolve)), whole]);
    }
    return received();
  }
  return { received, whole, atLeast };
}

/** A tool that gets each of its connections from `nextSocket`. */
function toolOver(nextSocket) {
  async function send(request) {
    const socket = await nextSocket();
    const incoming = gather(socket);
    socket.write(request);
    return { socket, ...incoming };
  }
  const ask = async (request) => (await send(request)).whole;

  async function attach(providers) {
    const { socket, received, whole, atLeast } = await send(collect(providers));
    const id = answerIn(await atLeast(TRACE_OFFSET)).readBigUInt64LE();
    const ended = async () => profileOf((await whole).subarray(TRACE_OFFSET));
    return {
      id,
      socket,
      ended,
      /** Waits until the stream names `frame`, which it does along with its first sample. */
      shows: (frame) => eventually(() => holdsText(received(), frame)),
      async stop() {
        answerIn(await ask(stop(id)));
        return ended();
      },
    };
  }
  return { send, ask, attach };
}

export const toolAt = (path) => toolOver(() => connect(path));

/** A tool that listens. `greetings` holds what each connection that it has used began with. */
export async function listeningTool(t, path) {
  const waiting = [];
  const greetings = [];
  const server = createServer((socket) => waiting.push(socket.on("error", () => {})));
  const close = () => {
    server.close();
    waiting.forEach((socket) => socket.destroy());
  };
  t.after(close);
  await once(server.listen(path), "listening");

  async function nextSocket() {
    const socket = await eventually(() => waiting.shift());
    greetings.push(await eventually(() => socket.read(GREETING_SIZE)));
    return socket;
  }
  return { ...toolOver(nextSocket), greetings, close };
}
