import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { join, record, recordBlock, u32, u8, varUint } from "./support/encoding.js";
import { scratchFolder } from "./support/scratch.js";
import { SAMPLE, TraceBuilder } from "./support/trace-builder.js";

const BLOCKS = 200;
const SAMPLES_PER_BLOCK = 10_000;

// Keeping even eight bytes for each sample would not fit.
const HEAP_LIMIT_MB = 12;

const READ_IN_WORKER = `
  const { parentPort, workerData } = require("node:worker_threads");
  import(workerData.reader)
    .then(({ readProfileFile }) => readProfileFile(workerData.path))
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

test("a file of two million samples is read within a small heap", async (t) => {
  const path = joinPath(scratchFolder(t), "long.nettrace");
  writeFileSync(path, longTrace());

  const worker = new Worker(READ_IN_WORKER, {
    eval: true,
    execArgv: [],
    workerData: { path, reader: new URL("../../dist/trace/index.js", import.meta.url).href },
    resourceLimits: { maxOldGenerationSizeMb: HEAP_LIMIT_MB },
  });
  const [profile] = await once(worker, "message");

  assert.equal(profile.samples, BLOCKS * SAMPLES_PER_BLOCK);
  assert.equal(profile.durationMs, profile.samples - 1);
  assert.equal(profile.stacks.length, 1);
});
