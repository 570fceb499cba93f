// `npm run demo:continuous`. It reads PORT, TRACES (a folder) and PYROSCOPE_URL.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { receiveTrace } from "./endpoint.js";

const HOST = "127.0.0.1";
const port = Number(process.env.PORT || 8081);
const options = {
  pyroscopeUrl: process.env.PYROSCOPE_URL || undefined,
  folder: process.env.TRACES || "build/traces",
};

const pathOf = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const { outputFiles } = buildSync({
  entryPoints: [pathOf("page.ts")],
  bundle: true,
  format: "esm",
  tsconfigRaw: {}, // so that samplepoint/lua is the built package, as it is for a user
  write: false,
});
const files = new Map<string, readonly [type: string, body: Uint8Array | undefined]>([
  ["/", ["text/html", readFileSync(pathOf("index.html"))]],
  ["/page.js", ["text/javascript", outputFiles[0]?.contents]],
  ["/game.lua", ["text/plain", readFileSync(pathOf("game.lua"))]],
  ["/lua-perf.wasm", ["application/wasm", readFileSync(pathOf("../../dist/wasm/lua-perf.wasm"))]],
]);

const server = createServer((request, response) => {
  const [path = ""] = (request.url ?? "").split("?");
  if (request.method === "POST" && path === "/traces") {
    void receiveTrace(request, options)
      .catch((error: Error) => ({ status: 500, note: `lost a trace: ${error.message}` }))
      .then(({ status, note }) => {
        console.log(note);
        // The rest of a body that is too large is not read.
        response.writeHead(status, { Connection: "close" }).end();
      });
  } else {
    const [type, body] = files.get(path) ?? ["text/plain"];
    response.writeHead(body ? 200 : 404, { "Content-Type": type }).end(body);
  }
});

server.on("error", (error) => {
  console.error(`${error.message}; choose another port with PORT`);
  process.exitCode = 2;
});
server.listen(port, HOST, () => {
  const address = `http://${HOST}:${(server.address() as AddressInfo).port}/`;
  console.log(`The game is at ${address} (Ctrl-C stops it)`);
  console.log(
    options.pyroscopeUrl === undefined
      ? `With no PYROSCOPE_URL, its traces are kept for: node dist/cli/main.js report ${options.folder}`
      : `Its traces go to Pyroscope. Any that cannot are kept in ${options.folder}.`,
  );
});
