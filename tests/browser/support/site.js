import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { projectRoot } from "../../support/locations.js";

const CONTENT_TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
  ".zip": "application/zip",
};

/** The files of a folder that a browser could use, by their URL path under `prefix`. */
export function filesOf(folder, prefix) {
  return readdirSync(resolve(projectRoot, folder), { recursive: true })
    .filter((name) => extname(name) in CONTENT_TYPES)
    .map((name) => [prefix + name, readFileSync(resolve(projectRoot, folder, name))]);
}

/** The test pages, and dist/ just as it was built. */
export function unbundledFiles() {
  return new Map([...filesOf("tests/browser/pages", "/"), ...filesOf("dist", "/dist/")]);
}

/** Serves a Map from URL path to content until the test ends, and returns the origin. */
export function serve(t, files, headers = {}) {
  return listen(t, ({ url }, response) => sendFile(response, files, url, headers));
}

/** For a browser without a driver. `report` resolves to the JSON that a page posts first. */
export async function serveForReport(t, files) {
  let receive;
  const report = new Promise((resolve) => (receive = resolve));
  const origin = await listen(t, (request, response) => {
    if (request.method === "POST") {
      receive(json(request).finally(() => response.end()));
    } else {
      sendFile(response, files, request.url, {});
    }
  });
  return { origin, report };
}

function sendFile(response, files, url, headers) {
  if (files.has(url)) {
    response.writeHead(200, { ...headers, "Content-Type": CONTENT_TYPES[extname(url)] });
  } else {
    response.writeHead(404);
  }
  response.end(files.get(url));
}

async function listen(t, respond) {
  const server = createServer(respond);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
