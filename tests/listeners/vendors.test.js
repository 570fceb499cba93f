// Intel's real static library with a collector of ours, and a stand-in for OProfile's agent.
import assert from "node:assert/strict";
import { realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { project } from "../support/cli.js";
import { EAGER_COLLECTOR, HOT, HOT_OUTPUT, INLINING, twins } from "./support/programs.js";
import {
  buildLibrary,
  INTEL_PREFIX,
  messagesIn,
  readCalls,
  skipWithoutAddon,
  skipWithoutIntelApi,
} from "./support/tools.js";

const needsAddon = { skip: skipWithoutAddon() };
const needsIntel = { skip: skipWithoutIntelApi() };

const INTEL = { CONDA_PREFIX: INTEL_PREFIX, VTUNE_PROFILER_DIR: "" };

function callsOf({ folder, run }, listener, { env, nodeOptions, options = [] }) {
  const log = join(folder, "calls");
  const { status, stderr } = run(["--no-record", "--listeners", listener, ...options, "main.lua"], {
    nodeOptions,
    env: { ...env, TOOL_LOG: log },
  });
  assert.deepEqual([status, messagesIn(stderr)], [0, ""]);
  return readCalls(log);
}

function callsToIntel(scratch, settings) {
  const collector = join(scratch.folder, "collector.so");
  buildLibrary("intel_collector.cpp", collector, ["-I", join(INTEL_PREFIX, "include")]);
  const env = { ...INTEL, INTEL_JIT_PROFILER64: collector };
  return callsOf(scratch, "vtune", { ...settings, env });
}

function withAgent({ folder }) {
  buildLibrary("oprofile_agent.c", join(folder, "libopagent.so.1"));
  return { LD_LIBRARY_PATH: folder };
}

/** The functions of that name, each with the lines that came straight after it. */
function codeNamed(name, calls) {
  return calls.flatMap((call, index) => {
    if (call.name !== name) {
      return [];
    }
    assert.deepEqual([calls[index + 1].call, calls[index + 1].address], ["lines", call.address]);
    return { ...call, lines: calls[index + 1].lines };
  });
}

const isRising = (numbers) => numbers.every((number, at) => at === 0 || number > numbers[at - 1]);

test("Intel's library delivers methods, with tables of where lines end", needsIntel, (t) => {
  const scratch = project(t, INLINING);
  const calls = callsToIntel(scratch);
  const versions = calls.filter(({ name }) => name === "outer (main.lua:7)");

  assert.notEqual(versions.length, 0);
  for (const { file, size, lines } of versions) {
    assert.equal(file, realpathSync(join(scratch.folder, "main.lua")));
    assert.ok(isRising([0, ...lines.map(({ end }) => end)]));
    assert.equal(lines.at(-1).end, size);
    // What is inlined from library.lua has the line of its call.
    assert.deepEqual(
      lines.filter(({ line }) => line < 7 || line > 13),
      [],
    );
    assert.ok(lines.some(({ line }) => line === 10));
  }
  assert.deepEqual(calls.at(-1), { call: "shutdown" });
});

test("Intel's library hears of freed methods", needsIntel, (t) => {
  const calls = callsToIntel(project(t, { "main.lua": twins(60) }), {
    nodeOptions: EAGER_COLLECTOR,
    options: ["--jit-threshold", "0"],
  });
  const { id } = calls.find(({ name }) => name === "twin (twin.lua:1)");
  assert.ok(calls.some((call) => call.call === "unload" && call.id === id));
});

test("outside VTune, its listener says how to start, and the script runs", needsIntel, (t) => {
  const { run } = project(t, { "main.lua": HOT });
  const { status, stdout, stderr } = run(["--listeners", "vtune", "main.lua"], { env: INTEL });
  assert.match(stderr, /vtune listener is off: VTune is not collecting.*vtune -collect/);
  assert.deepEqual([status, stdout], [0, HOT_OUTPUT]);
});

test("OProfile's agent gets code and then its lines, in inlinees' files too", needsAddon, (t) => {
  const scratch = project(t, INLINING);
  const calls = callsOf(scratch, "oprofile", { env: withAgent(scratch) });
  const { address, size, lines } = codeNamed("outer (main.lua:7)", calls).at(-1);
  const places = lines.map(({ file, line }) => `${basename(file)}:${line}`);

  assert.deepEqual([lines[0].address, places[0]], [address, "main.lua:7"]);
  assert.ok(isRising([...lines.map((line) => line.address), address + size]));
  assert.ok(places.includes("library.lua:3"), String(places));
  assert.deepEqual(calls.at(-1), { call: "close" });
});

test("functions that V8 names alike get their own lines, and are freed", needsAddon, (t) => {
  const scratch = project(t, { "main.lua": twins(60) });
  const calls = callsOf(scratch, "oprofile", {
    env: withAgent(scratch),
    nodeOptions: EAGER_COLLECTOR,
    options: ["--jit-threshold", "0"],
  });
  const all = codeNamed("twin (twin.lua:1)", calls);
  const lastLines = all.map(({ lines }) => Math.max(...lines.map(({ line }) => line)));

  // The engine may add an optimised copy of any of them, at any later time.
  assert.deepEqual(
    [...new Set(lastLines)],
    Array.from({ length: 60 }, (_, index) => index + 2),
  );
  assert.ok(calls.some(({ call, address }) => call === "unload" && address === all[0].address));
});

test("an agent that cannot start says why, and the script runs", needsAddon, (t) => {
  const scratch = project(t, { "main.lua": HOT });
  const { status, stdout, stderr } = scratch.run(["--listeners", "oprofile", "main.lua"], {
    env: withAgent(scratch),
  });
  assert.match(stderr, /oprofile listener is off: .*Permission denied\. Make sure/);
  assert.deepEqual([status, stdout], [0, HOT_OUTPUT]);
});
