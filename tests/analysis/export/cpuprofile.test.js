import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inChromium, openPage } from "../../browser/support/chromium.js";
import { TraceBuilder } from "../../trace/support/trace-builder.js";
import { speedscopeTable } from "./support/speedscope.js";
import { AWKWARD_NAMES, RAW_CONTROLS, RECURSIVE_TIMES } from "./support/traces.js";
import {
  awkwardTrace,
  convert,
  emptyTrace,
  recursiveTrace,
  threadsTrace,
} from "./support/traces.js";

/** Chromium carries the modules of its DevTools. */
const DEVTOOLS_MODELS = "devtools://devtools/bundled/models/";
const DEVTOOLS_MODEL = `${DEVTOOLS_MODELS}cpu_profile/cpu_profile.js`;

const exported = (t, bytes) => JSON.parse(readFileSync(convert(t, bytes, "cpuprofile"), "utf8"));

/** Runs in DevTools. Self times in ms, from its call tree and from its chart over time. */
async function selfTimes({ url, profile }) {
  const { CPUProfileDataModel } = (await import(url)).CPUProfileDataModel;
  const model = new CPUProfileDataModel(profile);
  const [byHits, byStamps] = [{}, {}];
  const add = (times, { functionName, url, lineNumber }, ms) => {
    const name = url ? `${functionName} (${url}:${lineNumber && lineNumber + 1})` : functionName;
    times[name] = Math.round(((times[name] ?? 0) + ms) * 1e6) / 1e6;
  };
  const nodes = [...model.profileHead.children];
  for (const node of nodes) {
    add(byHits, node, node.self);
    nodes.push(...node.children);
  }
  model.forEachFrame(
    () => {},
    (_depth, node, _index, _start, _duration, self) => add(byStamps, node, self),
  );
  return { byHits, byStamps };
}

/** Runs in DevTools, and loads the profile as its Performance panel does. */
async function panelRangeMicroseconds({ url, profile }) {
  const { Helpers, TraceModel } = await import(url);
  const { SamplesIntegrator } = Helpers.SamplesIntegrator;
  const { traceEvents, metadata } = SamplesIntegrator.createFakeTraceFromCpuProfile(profile, 1);
  const model = TraceModel.Model.createWithAllHandlers();
  await model.parse(traceEvents, { metadata });
  return model.parsedTrace().data.Meta.traceBounds.range;
}

test("DevTools finds the right times for recursion and equal stamps", inChromium, async (t) => {
  const profile = exported(t, recursiveTrace());
  const page = await openPage(t, DEVTOOLS_MODEL);
  const entries = Object.entries(RECURSIVE_TIMES).map(([name, [self]]) => [name, self]);
  const expected = Object.fromEntries(entries);

  const times = await page.evaluate(selfTimes, { url: DEVTOOLS_MODEL, profile });
  assert.deepEqual(times, { byHits: expected, byStamps: expected });
  const url = `${DEVTOOLS_MODELS}trace/trace.js`;
  assert.equal(await page.evaluate(panelRangeMicroseconds, { url, profile }), 100_000);
});

test("speedscope finds the same", inChromium, async (t) => {
  const table = await speedscopeTable(t, convert(t, recursiveTrace(), "cpuprofile"));

  assert.deepEqual(table.walk, ["70.00ms", "99.00ms"]);
  assert.deepEqual(table.visit, ["20.00ms", "29.00ms"]);
});

test("a function's hits are given by line", (t) => {
  const { nodes } = exported(t, recursiveTrace());

  const ticks = nodes
    .filter(({ callFrame }) => callFrame.functionName === "walk")
    .flatMap(({ positionTicks }) => positionTicks ?? []);
  assert.deepEqual(ticks, [
    { line: 4, ticks: 40 },
    { line: 4, ticks: 30 },
  ]);
});

test("threads follow each other, and an empty trace has only a root", (t) => {
  const threads = exported(t, threadsTrace());
  assert.equal(threads.endTime - threads.startTime, 50_000);

  const { nodes, samples, timeDeltas } = exported(t, emptyTrace());
  assert.deepEqual([nodes.length, samples, timeDeltas], [1, [], []]);
});

test("a day in one sample does not become a sample for each interval", (t) => {
  const trace = new TraceBuilder().status();
  const dayMs = 24 * 3600 * 1000;
  const profile = exported(t, trace.spend(dayMs, [trace.builtin("[idle]")]).stop());

  assert.equal(profile.samples.length, 1_000_001);
  assert.equal(profile.endTime - profile.startTime, dayMs * 1000);
});

test("awkward names come through whole, with no raw control character in the file", (t) => {
  const text = readFileSync(convert(t, awkwardTrace(), "cpuprofile"), "utf8");

  const names = JSON.parse(text).nodes.map(({ callFrame }) => callFrame.functionName);
  assert.deepEqual(names, ["(root)", ...AWKWARD_NAMES.keys()]);
  assert.doesNotMatch(text, RAW_CONTROLS);
});
