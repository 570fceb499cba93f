import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { readProfile, summarizeLines } from "../../../dist/trace/index.js";
import { join, record, recordBlock, u32, u8, varUint, wstr } from "../support/encoding.js";
import { scratchFolder } from "../support/scratch.js";
import { LABEL, SAMPLE, TraceBuilder } from "../support/trace-builder.js";

const BLOCKS = 200;
const SAMPLES_PER_BLOCK = 10_000;
const FRAMES = 300_000;

// Keeping even eight bytes for each sample would not fit.
const HEAP_LIMIT_MB = 12;

const READ_IN_WORKER = `
  const { parentPort, workerData } = require("node:worker_threads");
  import(workerData.reader)
    .then(({ readProfileFile }) => readProfileFile(workerData.path, workerData.options))
    .then((profile) => parentPort.postMessage(profile));
`;

function longTrace() {
  const trace = new TraceBuilder();
  const work = trace.builtin("work");
  const metadataId = trace.define(SAMPLE);
  const oneMsLater = join(u8(0), varUint(1e6), u32(2));
  const rest = join(new Array(SAMPLES_PER_BLOCK - 1).fill(oneMsLater));

  for (let block = 0; block < BLOCKS; block++) {
    const stackId = trace.sequencePoint().stack([work]);
    const tickDelta = block * SAMPLES_PER_BLOCK * 1e6;
    const first = record({ metadataId, stackId, tickDelta, payload: u32(2) });
    trace.block("EventBlock", recordBlock(first, rest));
  }
  return trace.finish();
}

function labelPerFrameTrace() {
  const trace = new TraceBuilder().status();
  const stackId = trace.stack([trace.builtin("work")]);
  const [labelId, sampleId] = [trace.define(LABEL), trace.define(SAMPLE)];
  const headings = [
    join(u8(0x81), varUint(labelId), varUint(0), varUint(30)),
    join(u8(0x81), varUint(sampleId), varUint(1e6), varUint(4)),
  ];
  const [slotAndKey, managed] = [join(u32(0), wstr("frame")), u32(2)];

  for (let first = 0; first < FRAMES; first += SAMPLES_PER_BLOCK) {
    const start = record({
      metadataId: sampleId,
      stackId,
      tickDelta: first * 1e6,
      payload: managed,
    });
    const frames = Array.from({ length: SAMPLES_PER_BLOCK }, (_, index) => {
      const value = wstr(String(first + index).padStart(6, "0"));
      return join(headings[0], slotAndKey, value, headings[1], managed);
    });
    trace.block("EventBlock", recordBlock(start, join(frames)));
  }
  return trace.finish();
}

async function readInSmallHeap(t, bytes, options) {
  const path = joinPath(scratchFolder(t), "long.nettrace");
  writeFileSync(path, bytes);
  const reader = new URL("../../../dist/trace/index.js", import.meta.url).href;
  const worker = new Worker(READ_IN_WORKER, {
    eval: true,
    execArgv: [],
    workerData: { path, options, reader },
    resourceLimits: { maxOldGenerationSizeMb: HEAP_LIMIT_MB },
  });
  const [profile] = await once(worker, "message");
  return profile;
}

test("a file of two million samples is read within a small heap", async (t) => {
  const profile = await readInSmallHeap(t, longTrace());

  assert.equal(profile.samples, BLOCKS * SAMPLES_PER_BLOCK);
  assert.equal(profile.durationMs, profile.samples - 1);
  assert.equal(profile.stacks.length, 1);
});

test("a label for every frame is read, and filtered by, within a small heap", async (t) => {
  const bytes = labelPerFrameTrace();
  const [{ values, otherMs }] = (await readInSmallHeap(t, bytes)).labels;
  const oneFrame = await readInSmallHeap(t, bytes, { filter: { labels: { frame: "123456" } } });

  assert.equal(values.length, 1000);
  assert.equal(values.length + otherMs, FRAMES - 1);
  assert.equal(oneFrame.durationMs, 1);
});

test("recursion is folded once the call tree is large, and times by line stay exact", () => {
  const trace = new TraceBuilder().status();
  const dive = trace.script("dive", "deep.lua", 1);
  const descent = new Array(4000).fill(dive(1));
  for (let line = 2; line < 302; line++) {
    trace.spend(1, [dive(line), ...descent, dive(line === 301 ? line : 400)]);
  }
  const profile = readProfile(trace.stop());
  const timesAt = (wanted) => {
    const { selfMs, totalMs } = summarizeLines(profile).find(({ line }) => line === wanted);
    return [selfMs, totalMs];
  };

  assert.equal(profile.stacks.at(-1).locations.length, 2);
  assert.match(profile.warnings[0].message, /without its recursion/);
  assert.deepEqual([1, 301, 400].flatMap(timesAt), [0, 300, 1, 1, 299, 299]);
});
