// `npm run demo`. The page needs no special headers, so any static server would do.
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { buildSite, type Site } from "./site.js";

const HOST = "127.0.0.1";
const DEFAULT_PORT = "8080";
const MAX_PORT = 65535;
const ANY_FREE_PORT = 0;

function serverFor(site: Site): Server {
  return createServer((request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    const file = site.get(path);
    if (file === undefined) {
      response.writeHead(404, { "Content-Type": "text/plain" }).end("Not found\n");
    } else {
      response.writeHead(200, { "Content-Type": file.type }).end(file.body);
    }
  });
}

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, HOST), "listening");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    console.error(`Port ${port} is not available (${code}), so a free one is used.`);
    await once(server.listen(ANY_FREE_PORT, HOST), "listening");
  }
  return (server.address() as AddressInfo).port;
}

const wantedPort = process.env.PORT || DEFAULT_PORT;
if (!/^\d+$/.test(wantedPort) || Number(wantedPort) > MAX_PORT) {
  console.error(`PORT must be a number from 0 to ${MAX_PORT}, not "${wantedPort}"`);
  process.exit(2);
}

const port = await listen(serverFor(await buildSite()), Number(wantedPort));
console.log(`The demo is at http://${HOST}:${port}/ (Ctrl-C stops it)`);
