import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

const LOOPBACK = "127.0.0.1";
const TOKEN_BYTES = 16;
/** With any port, since a tunnel may change it. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

/** Serves one page from memory until the process ends, and returns its URL. Port 0 is any. */
export async function servePage(pageOf: () => string, port: number): Promise<string> {
  // Every user of the machine can reach the port, but only we are told the path.
  const path = `/${randomBytes(TOKEN_BYTES).toString("hex")}/`;
  const server = createServer((request, response) => respond(request, response, path, pageOf()));
  await once(server.listen(port, LOOPBACK), "listening");
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${path}`;
}

function asksFor({ url = "" }: IncomingMessage, path: string): boolean {
  const [asked, secret] = [Buffer.from(url.split("?")[0] ?? ""), Buffer.from(path)];
  return asked.length === secret.length && timingSafeEqual(asked, secret);
}

function respond(
  request: IncomingMessage,
  response: ServerResponse,
  path: string,
  html: string,
): void {
  const send = (status: number, type: string, body: string): void => {
    response.writeHead(status, {
      "Content-Type": `${type}; charset=utf-8`,
      "Cache-Control": "no-store",
      "X-Content-Type-Options": "nosniff",
      "Cross-Origin-Resource-Policy": "same-origin",
      "Referrer-Policy": "no-referrer",
      Allow: "GET, HEAD",
    });
    response.end(body);
  };

  // Another site can point its own name at loopback, but the browser then sends that name.
  if (!OWN_HOST.test(request.headers.host ?? "")) {
    send(403, "text/plain", `This page is served only as ${LOOPBACK} or localhost\n`);
  } else if (!asksFor(request, path)) {
    send(404, "text/plain", "Not found. Use the whole address that samplepoint view printed\n");
  } else if (request.method !== "GET" && request.method !== "HEAD") {
    send(405, "text/plain", "Method not allowed\n");
  } else {
    send(200, "text/html", html);
  }
}
