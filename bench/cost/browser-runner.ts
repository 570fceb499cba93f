// Usage: browser-runner.ts chromium|firefox PROGRAM [LIBRARY_ROOT]
// Runs a Lua program in a page of a new browser. Prints its output, then its seconds.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { text } from "node:stream/consumers";
import { distFolder } from "../../tools/locations.js";
import { costFile } from "./commands.js";

/** For the browser to finish starting, which would take the second core from its compiler. */
const SETTLING_MS = 2500;

const CONTENT_TYPES: Readonly<Record<string, string>> = {
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
};

const PAGE = `<script type="module">
  import { createLua } from "/lua/index.js";
  const { program, folder, prelude, files } = await (await fetch("/job")).json();
  await new Promise((resolve) => setTimeout(resolve, ${SETTLING_MS}));
  const lines = [];
  try {
    const lua = await createLua({ libraries: "all", print: (line) => lines.push(line) });
    lua.setGlobal("folder", folder);
    lua.setGlobal("getenv", () => undefined);
    lua.setGlobal("read_file", (path) => files[path]);
    lua.run(prelude);
    const started = performance.now();
    lua.run(files[program], { name: program });
    lines.push(((performance.now() - started) / 1000).toFixed(6));
  } catch (error) {
    lines.push(String(error));
  }
  await fetch("/", { method: "POST", body: lines.join("\\n") });
</script>`;

/** Neither may call home, and Firefox would stop a long script. */
const CHROMIUM_FLAGS = ["--no-sandbox", "--disable-gpu", "--disable-background-networking"];
const FIREFOX_PREFERENCES = `
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("dom.max_script_run_time", 0);
`;

function luaFilesIn(folder: string): [path: string, text: string][] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => extname(name) === ".lua")
    .map((name) => [join(folder, name), readFileSync(join(folder, name), "utf8")]);
}

function launch(browser: string, profile: string, url: string): ChildProcess {
  const options = { stdio: "ignore", env: { ...process.env, HOME: profile } } as const;
  if (browser === "chromium") {
    const flags = [...CHROMIUM_FLAGS, `--user-data-dir=${profile}`, "--remote-debugging-port=0"];
    return spawn("chromium", ["--headless", ...flags, url], options);
  }
  writeFileSync(join(profile, "user.js"), FIREFOX_PREFERENCES);
  return spawn("firefox-esr", ["--headless", "--no-remote", "--profile", profile, url], options);
}

const [browser, program, ...libraries] = process.argv.slice(2);
if (browser === undefined || program === undefined) {
  throw new Error("usage: browser-runner.ts chromium|firefox PROGRAM [LIBRARY_ROOT]");
}
const job = JSON.stringify({
  program,
  folder: dirname(program),
  prelude: readFileSync(costFile("read-from-host.lua"), "utf8"),
  files: Object.fromEntries([dirname(program), ...libraries].flatMap(luaFilesIn)),
});

const server = createServer((request, response) => {
  const path = new URL(request.url ?? "/", "http://localhost").pathname;
  const type = CONTENT_TYPES[extname(path)];
  if (request.method === "POST") {
    void text(request).then((output) => server.emit("output", output));
  } else if (type !== undefined) {
    response.writeHead(200, { "Content-Type": type }).end(readFileSync(join(distFolder, path)));
  } else {
    response.writeHead(200, { "Content-Type": "text/html" }).end(path === "/job" ? job : PAGE);
  }
});
await once(server.listen(0, "127.0.0.1"), "listening");

const profile = mkdtempSync(join(tmpdir(), "samplepoint-browser-"));
const { port } = server.address() as AddressInfo;
const running = launch(browser, profile, `http://127.0.0.1:${port}/`);
const closed = once(running, "close");
const [output] = (await Promise.race([once(server, "output"), closed])) as unknown[];
running.kill();
await closed;
server.close().closeAllConnections();
rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
if (typeof output !== "string") {
  throw new Error(`${browser} quit before the program had run`);
}
console.log(output);
