// FUZZ_RUNS and FUZZ_SEED make a longer or another search.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { compareProfiles } from "../../../dist/analysis/compare/comparison.js";
import { readTrace, TraceFormatError, TraceQueryError } from "../../../dist/query/index.js";
import { CompilationLog, JitTally, readProfile, summarizeJit } from "../../../dist/trace/index.js";
import { join, u32, u8, varUint } from "../support/encoding.js";
import { recordOnFakeClock } from "../support/recording.js";
import { levelsTrace } from "../support/trace-builder.js";

const SETTINGS = {
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: Number(process.env.FUZZ_RUNS ?? 2000),
};

const GAME = `local samplepoint = require("samplepoint")
local function fight(n) local t = {} for i = 1, n do t[i] = i end spend(9) end
samplepoint.label("level", "cave") samplepoint.mark("boss") samplepoint.counter("enemies", 3)
fight(30000) collectgarbage() fight(10)`;

const ORIGINALS = {
  "a built trace": async () => levelsTrace().sequencePoint().stop(),
  "a recorded trace": () => recordOnFakeClock(GAME, { allocations: true }),
};

const awkwardNumber = fc.constantFrom(0, 1, 0x7f, 0x80, 0xffff, 2 ** 24 - 1, 2 ** 31, 2 ** 32 - 1);
const replacement = fc.oneof(
  fc.noBias(fc.nat(255)).map((byte) => u8(byte)),
  awkwardNumber.map(u32),
  awkwardNumber.map(varUint),
  fc.constant(varUint(-1)),
);

/** Mostly overwrites, since a shift is caught at the end of its block and reaches little code. */
function damagedCopies(original) {
  const edit = fc.record({
    offset: fc.noBias(fc.nat(original.length - 1)),
    bytes: replacement,
    shift: fc.oneof({ weight: 9, arbitrary: fc.constant(0) }, fc.integer({ min: -1, max: 64 })),
  });
  const apply = (trace, { offset, bytes, shift }) =>
    join(trace.subarray(0, offset), bytes, trace.subarray(offset + bytes.length + shift));
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) => edits.reduce(apply, original));
}

function useInEveryWay(bytes, sound) {
  const compilations = new CompilationLog({ keepsSites: true });
  const profile = readProfile(bytes, { timeline: true, compilations });
  assert.ok(profile.durationMs >= 0 && Number.isFinite(profile.durationMs));
  summarizeJit(profile, new JitTally().add(compilations, profile));
  compareProfiles(sound, profile, "self");

  const trace = readTrace(bytes, { labels: { level: "cave" }, from: "boss", events: true });
  trace.functions.forEach(({ name }) => trace.function(name));
  trace.allocations();
}

for (const [description, create] of Object.entries(ORIGINALS)) {
  test(`random damage to ${description} gives a profile or a one-line error`, async () => {
    const original = await create();
    const sound = readProfile(original);
    useInEveryWay(original, sound);

    const property = fc.property(damagedCopies(original), (bytes) => {
      try {
        useInEveryWay(bytes, sound);
      } catch (error) {
        assert.ok(error instanceof TraceFormatError || error instanceof TraceQueryError, error);
        assert.doesNotMatch(error.message, /\p{Cc}/u);
      }
    });
    fc.assert(property, SETTINGS);
  });
}
