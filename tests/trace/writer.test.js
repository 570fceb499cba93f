// The real writer against the reader. They share no code, so each checks the other.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { foldedTime } from "../../dist/analysis/export/folded.js";
import { readEvents, readProfile } from "../../dist/trace/index.js";
import { profileOf } from "../support/profile.js";
import { readInChunks } from "./support/chunks.js";
import { programs } from "./support/programs.js";
import { recordOnFakeClock } from "./support/recording.js";
import { SAMPLE, TraceBuilder } from "./support/trace-builder.js";

const HEADER_SIZE = new TraceBuilder().size;

/** Deadlines are at most this many intervals apart, which bounds the error of one slow call. */
const LONGEST_GAP = 1.5;
const ROUNDING_MS = 1e-4;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function forRecordedPrograms(numRuns, check) {
  const property = fc.asyncProperty(programs, async (program) => {
    check(await recordOnFakeClock(program.source, { intervalMs: program.intervalMs }), program);
  });
  return fc.assert(property, { seed: 1, numRuns });
}

function assertClose(actual, expected, tolerance, subject) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${subject}: ${actual}, not ${expected}`);
}

test("every stack comes back with its names, its lines and its time", () =>
  forRecordedPrograms(100, (bytes, { waits, intervalMs }) => {
    const measured = new Map();
    for (const { locations, ms } of readProfile(bytes).stacks) {
      const path = JSON.stringify(locations.map(({ frame, line }) => [frame.name, line]));
      measured.set(path, (measured.get(path) ?? 0) + ms);
    }
    const expected = new Map(waits.map(({ path, ms }) => [JSON.stringify(path), ms]));

    for (const path of new Set([...expected.keys(), ...measured.keys()])) {
      const tolerance = LONGEST_GAP * intervalMs + ROUNDING_MS;
      assertClose(measured.get(path) ?? 0, expected.get(path), tolerance, path);
    }
  }));

test("self times, line times and folded stacks each sum to the time that passed", () =>
  forRecordedPrograms(50, (bytes, { waits, intervalMs }) => {
    const profile = profileOf(bytes);
    const folded = [...foldedTime(readProfile(bytes))];
    const sums = {
      duration: profile.durationMs,
      functions: sum([...profile.functions.values()].map(({ selfMs }) => selfMs)),
      lines: sum(profile.lines.map(({ selfMs }) => selfMs)),
      folded: sum(folded.map((line) => Number(/^\P{Cc}+ (\d+)\n$/u.exec(line)[1]) / 1000)),
    };

    for (const [subject, ms] of Object.entries(sums)) {
      assertClose(ms, sum(waits.map((wait) => wait.ms)), 0.001 * waits.length, subject);
    }
    assert.deepEqual(
      [profile.intervalMs, profile.lostEvents, profile.truncated, profile.interrupted],
      [intervalMs, 0, false, false],
    );
  }));

test("timestamps never decrease, and a stackless sample is the last", () =>
  forRecordedPrograms(30, (bytes) => {
    const events = readEvents(bytes);
    const times = events.map(({ timeMs }) => timeMs);
    const samples = events.filter(({ provider }) => provider === SAMPLE.provider);

    assert.ok(times.every((time, index) => time > 0 && time >= (times[index - 1] ?? 0)));
    assert.equal(
      samples.findIndex(({ stack }) => stack.length === 0),
      samples.length - 1,
    );
  }));

test("a recorded trace reads the same in chunks of any size", () =>
  forRecordedPrograms(20, (bytes) => {
    for (const chunkSize of [1, 5, 333, 4096]) {
      assert.deepEqual(readInChunks(bytes, chunkSize), readProfile(bytes));
    }
  }));

test("a recorded trace cut at any byte keeps what came before, with its names", () =>
  forRecordedPrograms(3, (bytes) => {
    const whole = profileOf(bytes);
    let previous = { events: 0, durationMs: 0 };

    for (let length = HEADER_SIZE; length < bytes.length; length++) {
      const cut = profileOf(bytes.subarray(0, length));
      assert.ok(cut.truncated && cut.lostEvents === 0);
      assert.ok(cut.events >= previous.events && cut.durationMs >= previous.durationMs);
      assert.ok([...cut.stacks].every(([path, ms]) => ms <= whole.stacks.get(path)));
      previous = cut;
    }
    assert.deepEqual(previous.stacks, whole.stacks);
  }));

test("stacks stay right across sequence points", async () => {
  const source = `local function dive(depth)
      if depth == 0 then spend(5) else dive(depth - 1) end
    end
    for depth = 1, 900 do dive(depth) end`;
  const bytes = await recordOnFakeClock(source);
  const { stacks, lostEvents } = readProfile(bytes);

  assert.ok(Buffer.from(bytes).includes("SPBlock"));
  assert.equal(lostEvents, 0);
  assert.equal(stacks.length, 900);
  for (const [index, { locations, ms }] of stacks.entries()) {
    assert.equal(locations.length, index + 4);
    assertClose(ms, 5, LONGEST_GAP + ROUNDING_MS, `depth ${index + 1}`);
  }
});

test("a run too short to sample is a whole trace with no samples", async () => {
  const { samples, durationMs, truncated } = readProfile(await recordOnFakeClock("spend(0.01)"));

  assert.deepEqual([samples, durationMs, truncated], [0, 0, false]);
});

test("samples that did not fit are counted, and their time goes to the profiler", async () => {
  const source = "for _ = 1, 200000 do spend(2) end";
  const profile = profileOf(await recordOnFakeClock(source, { bufferMB: 1 }));
  const kept = profile.samples - 2; // neither [profiler]'s sample nor the end marker

  assert.ok(profile.lostEvents > 0);
  assert.equal(kept + profile.lostEvents, 200_000);
  assertClose(profile.functions.get("[profiler]").selfMs, 2 * profile.lostEvents, 3, "lost time");
  assertClose(profile.durationMs, 400_000, ROUNDING_MS, "duration");
});
