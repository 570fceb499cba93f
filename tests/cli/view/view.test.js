import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { assertOneLineError, CLI, folderWithTrace, TRACE } from "../../trace/support/command.js";
import { scratchFolder } from "../../trace/support/scratch.js";
import { gameTrace, levelsTrace } from "../../trace/support/trace-builder.js";

const GAME = gameTrace().stop();

async function firstLine(stream, pattern) {
  for await (const line of createInterface({ input: stream })) {
    if (pattern.test(line)) {
      return line;
    }
  }
  assert.fail(`no line matched ${pattern}`);
}

async function startView(t, bytes, args, env = {}) {
  const { folder, samplepoint } = folderWithTrace(t, bytes);
  const options = { cwd: folder, env: { ...process.env, ...env } };
  const child = spawn(process.execPath, [CLI, "view", TRACE, ...args], options);
  t.after(() => child.kill());
  return { child, samplepoint, url: await firstLine(child.stdout, /^http:/) };
}

/** Unlike fetch, this sends the path and the host exactly as given. */
async function ask(url, options = {}) {
  const [response] = await once(request(url, { agent: false, ...options }).end(), "response");
  return { status: response.statusCode, body: await text(response) };
}

test("view serves the page that convert writes, on loopback, until Ctrl-C", async (t) => {
  const options = ["--label", "level=cave", "--allocations"];
  const trace = levelsTrace().stop();
  const { child, samplepoint, url } = await startView(t, trace, ["--no-open", ...options]);

  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/[\da-f]{32}\/$/);
  const body = samplepoint("convert", TRACE, "--format", "html", "--sources", ...options).stdout;
  assert.deepEqual(await ask(url), { status: 200, body });
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [130, null]);
});

test("view serves nothing else, and under no other name", async (t) => {
  const { url } = await startView(t, GAME, ["--no-open"]);
  const statusOf = async (options) => (await ask(url, options)).status;

  for (const path of [`/${TRACE}`, "/../package.json", "/%2e%2e/", "//", "/template.html", "/%"]) {
    assert.equal(await statusOf({ path }), 404, path);
  }
  for (const host of ["other.invalid", "localhost.other.invalid", "127.0.0.1.other.invalid:80"]) {
    assert.equal(await statusOf({ headers: { host } }), 403, host);
  }
  assert.equal(await statusOf({ method: "POST" }), 405);
  assert.equal(
    await statusOf({ path: `${new URL(url).pathname}?again`, headers: { host: "localhost:9000" } }),
    200,
  );
});

test("the port alone gives nothing, and each address is new", async (t) => {
  const [one, other] = await Promise.all([1, 2].map(() => startView(t, GAME, ["--no-open"])));
  const { pathname } = new URL(one.url);

  for (const path of ["/", new URL(other.url).pathname, `${pathname.slice(0, -2)}/`]) {
    const { status, body } = await ask(one.url, { path });
    assert.deepEqual([status, body.includes(pathname.slice(1, -1))], [404, false], path);
  }
});

test("view shows sources unless it is told not to", async (t) => {
  const folder = scratchFolder(t);
  writeFileSync(join(folder, "game.lua"), "-- the text");
  const holdsText = async (...args) => {
    const { url } = await startView(t, GAME, ["--no-open", ...args]);
    return (await ask(url)).body.includes("-- the text");
  };

  assert.equal(await holdsText("--source-root", folder), true);
  assert.equal(await holdsText("--no-sources"), false);
});

test("the browser is given the address, and its failure only warns", async (t) => {
  const browser = join(scratchFolder(t), "browser");
  writeFileSync(browser, '#!/bin/sh\necho "$@" > "$0.url"\nexit 1\n', { mode: 0o755 });
  const { child, url } = await startView(t, GAME, [], { BROWSER: browser });

  assert.match(await firstLine(child.stderr, /warning/), /could not open a browser; open http/);
  assert.equal(readFileSync(`${browser}.url`, "utf8"), `${url}\n`);
  assert.equal((await ask(url)).status, 200);
});

test("a browser that does not exist only warns", async (t) => {
  const { child, url } = await startView(t, GAME, [], { BROWSER: "/no/such/browser" });

  assert.match(await firstLine(child.stderr, /warning/), /no\/such\/browser could not open/);
  assert.equal((await ask(url)).status, 200);
});

test("a bad port, a taken port and a missing trace get one-line errors", async (t) => {
  const { samplepoint, url } = await startView(t, GAME, ["--no-open"]);
  const view = (...args) => samplepoint("view", "--no-open", ...args);

  assertOneLineError(view(TRACE, "--port", "65536"), /from 0 to 65535/);
  assertOneLineError(view(TRACE, "--port", new URL(url).port), /port \d+: address already in use/);
  assertOneLineError(view("none.nettrace"), /cannot read none.nettrace: no such file/);
});
