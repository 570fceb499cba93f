import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { createWebSocketStream, type WebSocket, WebSocketServer } from "ws";
import { readExactly } from "../collect/streams.js";
import { cookieIn, GREETING_SIZE } from "../../record/diagnostics/identity.js";
import { isAllowedOrigin } from "./origins.js";
import { type TabListener, Tabs } from "./tabs.js";

const LOOPBACK = "127.0.0.1";
const MAX_CONNECTIONS = 256;
const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;
const FORBIDDEN = 403;
const UNAVAILABLE = 503;

export interface TabServerOptions extends TabListener {
  readonly port: number;
  readonly allowedOrigins: readonly string[];
  onRefusal(origin: string): void;
}

export interface TabServer {
  readonly url: string;
  readonly tabs: Tabs;
  close(): void;
}

async function welcome(socket: WebSocket, origin: string, tabs: Tabs): Promise<void> {
  const connection = createWebSocketStream(socket).on("error", () => undefined);
  const greeting = await readExactly(connection, GREETING_SIZE);
  const cookie = greeting && cookieIn(greeting);
  if (cookie === undefined || socket.readyState !== socket.OPEN) {
    connection.destroy();
    return;
  }
  socket.once("close", tabs.add(cookie, origin, connection));
}

/** Listens for pages, on this machine alone. */
export async function listenForTabs(options: TabServerOptions): Promise<TabServer> {
  const tabs = new Tabs(options);
  const server = new WebSocketServer({
    host: LOOPBACK,
    port: options.port,
    maxPayload: MAX_MESSAGE_BYTES,
    verifyClient(
      { origin }: { origin: string },
      answer: (isAllowed: boolean, status?: number) => void,
    ) {
      if (isAllowedOrigin(origin, options.allowedOrigins)) {
        answer(server.clients.size < MAX_CONNECTIONS, UNAVAILABLE);
      } else {
        options.onRefusal(origin);
        answer(false, FORBIDDEN);
      }
    },
  });
  server.on("connection", (socket: WebSocket, { headers }: IncomingMessage) => {
    void welcome(socket, headers.origin ?? "a program on this machine", tabs);
  });
  await once(server, "listening");

  const { address, port } = server.address() as AddressInfo;
  return {
    url: `ws://${address}:${port}/diagnostics`,
    tabs,
    close() {
      server.close();
      server.clients.forEach((socket) => socket.removeAllListeners("close").terminate());
    },
  };
}
