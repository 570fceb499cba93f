import { connect, createServer, type Socket } from "node:net";
import { keepDialling } from "../reverse.js";
import {
  type Connection,
  type ConnectionListener,
  MAX_MESSAGE_BYTES,
  type Port,
  type TransportHost,
} from "../transport.js";
import { checkSocketPath, listenPrivately } from "./socket-file.js";

/** For a tool to begin its command, and to go on reading a trace that has ended. */
const PATIENCE_MS = 30_000;

type Host = Omit<TransportHost, "close">;

/** Those that still have bytes to write, among others. */
export const openSockets = new Set<Socket>();

/** A tool that has only stopped writing still gets its reply, so sockets may be half open. */
function connectionOver(socket: Socket, listener: ConnectionListener): Connection {
  openSockets.add(socket);
  socket.on("data", (bytes) => {
    if (socket.bytesRead - bytes.length < MAX_MESSAGE_BYTES) {
      listener.onData(bytes);
    } else {
      socket.pause();
    }
  });
  socket.on("end", () => listener.onClose());
  socket.on("close", () => {
    openSockets.delete(socket);
    listener.onClose();
  });
  socket.on("timeout", () => socket.destroy());
  socket.on("error", () => undefined); // "close" follows

  return {
    send(bytes) {
      if (socket.writable) {
        socket.write(bytes);
      }
    },
    close() {
      socket.setTimeout(PATIENCE_MS).destroySoon();
    },
    get bufferedAmount() {
      return socket.writableLength;
    },
  };
}

/** The host hears only of connections that say something. */
function admit(socket: Socket, host: Host): void {
  let accepted: ConnectionListener | undefined;
  const connection = connectionOver(socket.setTimeout(PATIENCE_MS), {
    onData(bytes) {
      if (accepted === undefined) {
        socket.setTimeout(0); // the script may be in a long call, which is not the tool's fault
        accepted = host.accept(connection);
      }
      accepted.onData(bytes);
    },
    onClose() {
      if (accepted === undefined) {
        socket.destroy();
      }
      accepted?.onClose();
    },
  });
}

export async function listenOn(path: string, host: Host): Promise<Port> {
  const server = createServer({ allowHalfOpen: true }, (socket) => admit(socket, host));
  const remove = await listenPrivately(server, path);
  return {
    close() {
      remove();
      server.close();
    },
  };
}

export function connectTo(path: string, host: Host): Port {
  try {
    checkSocketPath(path);
  } catch (cause) {
    throw new Error(`cannot connect to ${path}: ${(cause as Error).message}`, { cause });
  }
  return keepDialling((listener) => {
    const socket = connect({ path, allowHalfOpen: true }, () => listener.onOpen());
    return connectionOver(socket, listener);
  }, host);
}
