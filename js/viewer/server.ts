import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

const LOOPBACK = "127.0.0.1";
/** With any port, since a tunnel may change it. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

/** Serves one page from memory until the process ends, and returns its URL. Port 0 is any. */
export async function servePage(html: string, port: number): Promise<string> {
  const server = createServer((request, response) => respond(request, response, html));
  await once(server.listen(port, LOOPBACK), "listening");
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
}

function respond(request: IncomingMessage, response: ServerResponse, html: string): void {
  const send = (status: number, type: string, body: string): void => {
    response.writeHead(status, {
      "Content-Type": `${type}; charset=utf-8`,
      "Cache-Control": "no-store",
      "X-Content-Type-Options": "nosniff",
      "Cross-Origin-Resource-Policy": "same-origin",
      Allow: "GET, HEAD",
    });
    response.end(body);
  };

  // Another site can point its own name at loopback, but the browser then sends that name.
  if (!OWN_HOST.test(request.headers.host ?? "")) {
    send(403, "text/plain", `This page is served only as ${LOOPBACK} or localhost\n`);
  } else if (request.url?.split("?")[0] !== "/") {
    send(404, "text/plain", "Not found\n");
  } else if (request.method !== "GET" && request.method !== "HEAD") {
    send(405, "text/plain", "Method not allowed\n");
  } else {
    send(200, "text/html", html);
  }
}
