// What reaches the server.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { pushToPyroscope } from "../../../dist/analysis/pyroscope/node.js";
import { createGame, DRAW, UPDATE } from "../../record/support/game.js";
import { projectRoot } from "../../support/locations.js";
import { findGo, skipUnless } from "../../support/requirements.js";
import { byEsbuild, recordShop, SOURCES, writeFiles } from "../../trace/maps/support/shop.js";
import { scratchFolder } from "../../trace/support/scratch.js";
import { gameTrace, levelsTrace, TraceBuilder } from "../../trace/support/trace-builder.js";
import { amountOf, dated, startStandIn } from "./support/stand-in.js";

const MS = 1e6;

async function pushed(t, trace, options) {
  const { url, profiles } = await startStandIn(t);
  const result = await pushToPyroscope(trace, { url, service: "game", ...options });
  assert.equal(result.profiles, profiles.length);
  return profiles;
}

test("time goes with its start, its span and the given labels, and without [idle]", async (t) => {
  const start = Date.now() - 60_000;
  const trace = gzipSync(dated(gameTrace().stop(), start));
  const [wall, ...others] = await pushed(t, trace, { labels: { "app.version": 1.2, none: "" } });

  assert.deepEqual(others, []);
  assert.deepEqual(wall.labels, { __name__: "wall", service_name: "game", app_version: "1.2" });
  assert.deepEqual([wall.startedAt, wall.durationMs, amountOf(wall)], [start, 100, 85 * MS]);
  assert.deepEqual(wall.samples[0].stack, [
    "<main> (game.lua:0)",
    "update (game.lua:12)",
    "string.gsub",
  ]);
});

test("each trace of a series has its own start, time, allocated bytes and live bytes", async (t) => {
  const { lua } = await createGame(t);
  lua.run("kept = {}; function leak() for _ = 1, 1e4 do kept[#kept + 1] = {} end end");
  const traces = [];
  const onTrace = (bytes) => traces.push(bytes);
  const session = lua.profiler.start({ everySeconds: 60, allocationIntervalBytes: 4096, onTrace });
  lua.call("leak");
  lua.call("update", 2000);
  session.flush();
  lua.call("draw", 500);
  session.stop();

  const [wall, allocated, live] = await pushed(t, traces[0]);
  assert.deepEqual([wall.type, allocated.type, live.type], ["wall", "alloc_space", "inuse_space"]);
  assert.ok(amountOf(live) > 3e5 && amountOf(allocated) > 3e5);
  assert.ok(amountOf(wall, ({ stack }) => stack.includes(UPDATE)) > 1990 * MS);
  const later = await pushed(t, traces[1]);
  assert.ok(Math.abs(later[0].startedAt - wall.startedAt - 2000) < 5);
  assert.ok(amountOf(later[0], ({ stack }) => stack.includes(DRAW)) > 490 * MS);
  assert.equal(amountOf(later.at(-1)), amountOf(live));
});

test("the program's labels are tags, and a given label wins", async (t) => {
  const trace = dated(levelsTrace().stop());
  const [wall, allocated] = await pushed(t, trace, { labels: { phase: "given" } });
  assert.equal(
    amountOf(wall, ({ tags }) => tags.level === "cave"),
    50 * MS,
  );
  assert.equal(
    amountOf(wall, ({ tags }) => "phase" in tags),
    0,
  );
  assert.equal(
    amountOf(allocated, ({ tags }) => tags.level === "cave" && tags.type === "table"),
    3000,
  );
});

test("no label of the program's gets a trace refused, and unbounded ones are left out", async (t) => {
  const trace = new TraceBuilder().status();
  const work = [trace.builtin("work")];
  ["__name__", "a-b", "a.b", "1st", "é", "service_name"].forEach((key, slot) =>
    trace.label(slot, key, key),
  );
  trace.label(6, "empty", "").label(7, "frame", "1");
  for (let request = 0; request < 200; request++) {
    trace.label(8, "request", `r${request}`).spend(1, work);
  }
  for (let slot = 9; slot < 32; slot++) {
    trace.label(slot, `z${slot}`, "many");
  }
  const [wall] = await pushed(t, dated(trace.spend(1, work).stop()), { labels: { a: 1, b: 2 } });
  assert.equal(amountOf(wall), 201 * MS);
  assert.deepEqual(wall.samples[0].tags, { _1st: "1st", _name__: "__name__", a_b: "a-b", _: "é" });
});

test("a profile beyond the server's limits goes in parts, which no query takes for replicas", async (t) => {
  const trace = new TraceBuilder().status();
  const functions = Array.from({ length: 130 }, (_, index) => trace.builtin(`f${index}`));
  functions.forEach((caller) => functions.forEach((callee) => trace.spend(1, [caller, callee])));
  const parts = await pushed(t, dated(trace.stop()));
  assert.deepEqual(
    parts.map((part) => amountOf(part) / MS),
    [8450, 8450],
  );
  assert.notEqual(parts[0].startedAt, parts[1].startedAt);
});

test("an idle trace sends nothing, and one with no date leaves that to the server", async (t) => {
  const idle = new TraceBuilder().status();
  assert.deepEqual(await pushed(t, idle.spend(100, [idle.builtin("[idle]")]).stop()), []);
  const [wall] = await pushed(t, dated(gameTrace().stop(), 0));
  assert.equal(wall.startedAt, 0);
});

test("source maps are applied", async (t) => {
  const folder = scratchFolder(t);
  writeFiles(folder, SOURCES);
  await byEsbuild(folder);
  const sourceMaps = [readFileSync(join(folder, "out/shop.js.map"), "utf8")];
  const [wall] = await pushed(t, await recordShop(folder), { sourceMaps });
  assert.ok(amountOf(wall, ({ stack }) => stack.includes("computeTax (src/cart.ts:33)")) > 0);
});

test("Go's pprof reads what is pushed", { skip: skipUnless(findGo(), "Go") }, async (t) => {
  const start = Math.floor(Date.now() / 1000) * 1000;
  const [wall] = await pushed(t, dated(levelsTrace().stop(), start));
  const path = join(scratchFolder(t), "wall.pprof");
  writeFileSync(path, wall.packed);
  const options = { encoding: "utf8", env: { ...process.env, TZ: "UTC" } };
  const { stdout, stderr } = spawnSync(findGo(), ["tool", "pprof", "-raw", path], options);
  assert.equal(stderr, "");
  assert.ok(
    stdout.includes(`Time: ${new Date(start).toISOString().slice(0, 19).replace("T", " ")}`),
    stdout,
  );
  assert.match(stdout, /40000000: [\d ]+\n +level:\[tower\] phase:\[fight\]/);
});

test("it bundles for a page, and pushes from the bundle", async (t) => {
  const outfile = join(scratchFolder(t), "bundle.mjs");
  const stdin = {
    contents: 'export * from "samplepoint/pyroscope"',
    resolveDir: projectRoot,
  };
  await build({
    stdin,
    outfile,
    bundle: true,
    format: "esm",
    platform: "browser",
    tsconfigRaw: {},
  });
  const { url, profiles } = await startStandIn(t);
  await (
    await import(outfile)
  ).pushToPyroscope(dated(gameTrace().stop()), { url, service: "game" });
  assert.equal(amountOf(profiles[0]), 85 * MS);
});

test("bad input names its cause, and sends nothing", async (t) => {
  const { url, requests } = await startStandIn(t);
  const trace = dated(gameTrace().stop());
  const many = Object.fromEntries(Array.from({ length: 28 }, (_, index) => [`k${index}`, 1]));
  for (const [options, message] of [
    [{ service: undefined }, /service must be a string/],
    [{ service: "" }, /service must not be empty/],
    [{ url: undefined }, /url must be an http or https address/],
    [{ url: "ftp://127.0.0.1" }, /url must be an http or https address/],
    [{ label: {} }, /there is no option label/],
    [{ labels: { __name__: "x" } }, /no label with the name "__name__"/],
    [{ labels: { service_name: "x" } }, /two labels would have the name service_name/],
    [{ labels: { a: {} } }, /the label "a" must be a string/],
    [{ labels: { a: "é".repeat(1025) } }, /over Pyroscope's 2048 bytes/],
    [{ labels: many }, /up to 27 labels/],
  ]) {
    await assert.rejects(pushToPyroscope(trace, { url, service: "game", ...options }), message);
  }
  const options = { url, service: "game" };
  await assert.rejects(pushToPyroscope(Buffer.from("no trace at all"), options), {
    name: "TraceFormatError",
  });
  await assert.rejects(pushToPyroscope("game.nettrace", options), /a trace's bytes/);
  assert.deepEqual(requests, []);
});
