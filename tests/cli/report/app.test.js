// What `report` says of allocations, and of what the program added to its trace.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ProgressLine } from "../../../dist/cli/shared/load-profile.js";
import { assertOneLineError, folderWithTrace, TRACE } from "../../trace/support/command.js";
import { gameTrace, levelsTrace, TraceBuilder } from "../../trace/support/trace-builder.js";

const LEVELS = levelsTrace().stop();

function report(t, bytes, ...options) {
  return folderWithTrace(t, bytes).samplepoint("report", TRACE, ...options);
}

test("warnings, labels, marks and counters each take a line", (t) => {
  const paragraphs = report(t, LEVELS).stdout.split("\n\n");

  assert.match(paragraphs[0], /\nWarning: a scope was left open \(3 times\)\.$/);
  assert.deepEqual(paragraphs.at(-1).split("\n"), [
    "Label level: cave (50.0 ms), tower (40.0 ms)",
    "Label phase: fight (60.0 ms)",
    "Mark boss: at 30.0 ms",
    "Mark victory: at 90.0 ms",
    "Counter enemies: min 2, mean 3.5, max 5, last 5 (2 values)",
    "",
  ]);
});

test("a size is not marked as unsure where the samples were far lighter than the interval", (t) => {
  const trace = new TraceBuilder().status({ allocationInterval: 65536 });
  const main = trace.script("<main>", "game.lua", 0);
  for (let count = 0; count < 40; count++) {
    trace.allocate(count === 0 ? "string" : "table", 250, 50, [main(1)]);
  }
  const { stdout } = report(t, trace.spend(10, [main(1)]).stop(), "--allocations");

  assert.match(stdout, /^9\.8 kB .* table\n ?~250 B .* string$/m);
});

test("--allocations shows bytes by function, line and type, and the collector's cycles", (t) => {
  const { stdout } = report(t, LEVELS, "--allocations", "--lines", "--top", "2");
  const [, total, functions, lines, types, note, cycles] = stdout.split("\n\n");

  assert.equal(total, "Allocated about 10.0 kB, from 3 samples at an interval of 1000 bytes");
  assert.match(functions, / 6\.0 kB +60\.0% +6\.0 kB +60\.0% +string\.rep\n~4\.0 kB .* Boss:fight/);
  assert.match(lines, /src\/game\.lua:6 +string\.rep, called from load/);
  assert.match(types, /~4\.0 kB +40\.0% +80 +table$/);
  assert.equal(note, "~ too few samples: the sampling error is as large as the size");
  assert.match(cycles, /2 full cycles, leaving at most 2\.5 kB in the heap and 1\.5 kB after/);
});

test("--json --allocations adds them, and a filter applies to time and bytes", (t) => {
  const filter = ["--label", "level=tower", "--label", "phase=fight", "--to", "victory"];
  const { stdout } = report(t, LEVELS, "--allocations", "--json", ...filter);
  const { durationMs, allocations } = JSON.parse(stdout);

  assert.equal(durationMs, 40);
  assert.deepEqual(allocations, {
    bytes: 1000,
    samples: 1,
    intervalBytes: 1000,
    mostUnsureBytes: 4000,
    functions: [
      { name: "Boss:fight (src/game.lua:20)", selfBytes: 1000, totalBytes: 1000 },
      { name: "<main> (src/game.lua:0)", selfBytes: 0, totalBytes: 1000 },
    ],
    types: [{ type: "table", bytes: 1000, objects: 20 }],
    collections: [{ kind: "full", count: 2, maxHeapBytes: 2500, lastHeapBytes: 1500 }],
  });
});

test("--allocations tells a trace without them from a program that made few", (t) => {
  const few = report(t, gameTrace({ allocationInterval: 65536 }).stop(), "--allocations");

  assertOneLineError(report(t, gameTrace().stop(), "--allocations"), /run --allocations/);
  assert.match(few.stdout, /Too little was allocated/);
});

test("the report names its filter, and a bad one is a one-line error", (t) => {
  const filter = ["--label", "level=cave", "--label", "level=tower", "--from", "boss"];

  assert.match(report(t, LEVELS, ...filter).stdout, /Filter: level=cave or tower, from "boss"\n/);
  assertOneLineError(report(t, LEVELS, "--label", "level"), /KEY=VALUE/);
  assertOneLineError(report(t, LEVELS, "--label", "constructor=x"), /the trace has level=cave/);
});

test("the program's texts never reach the terminal as control characters", (t) => {
  const odd = '</script>"\n\x1b[2J\x7f\x9b=';
  const trace = new TraceBuilder().status().label(0, "__proto__", odd).mark(odd).counter(odd, 1);
  const stack = [trace.scope(odd)];
  trace.warning(odd, 1).collect(odd, 1).allocate(odd, 9, 9, stack).spend(5, stack);
  const { samplepoint } = folderWithTrace(t, trace.stop());
  const filter = ["--label", `__proto__=${odd}`, "--from", odd];

  const runs = [
    samplepoint("report", TRACE, "--allocations", "--json", ...filter),
    samplepoint("report", TRACE, "--allocations", ...filter),
    samplepoint("diff", TRACE, TRACE),
    samplepoint("check", TRACE, "--max-self", `${odd}=1s`),
    samplepoint("report", TRACE, "--label", "a=b"),
  ];
  for (const { stdout, stderr } of runs) {
    assert.match(stdout + stderr, /<\/script>/);
    assert.doesNotMatch((stdout + stderr).replaceAll("\n", ""), /\p{Cc}/u);
  }
  assert.deepEqual(
    runs.map(({ status }) => status),
    [0, 0, 0, 0, 2],
  );
  assert.equal(JSON.parse(runs[0].stdout).labels[0].values[0].value, odd);
});

test("progress shows only on a terminal, only for a slow read, and is erased", (t) => {
  let nowMs = 0;
  t.mock.method(performance, "now", () => nowMs);
  const written = [true, false].map((isTTY) => {
    const pieces = [];
    const progress = new ProgressLine("big.nettrace", {
      isTTY,
      write: (text) => pieces.push(text),
    });
    progress.update(10, 100);
    nowMs += 1000;
    progress.update(45, 100);
    progress.erase();
    return pieces;
  });

  assert.deepEqual(written, [["\r\x1b[K45% read of big.nettrace", "\r\x1b[K"], []]);
});

test("a slow frame is named, with a command that shows it alone", (t) => {
  const trace = new TraceBuilder().status();
  trace.label(0, "frame", "7").spend(90, [trace.builtin("usual")]);
  trace.label(0, "frame", "8").spend(60, [trace.builtin("hawk")]);
  const { samplepoint } = folderWithTrace(t, trace.mark("slow frame 8").stop());
  const { stdout } = samplepoint("report", TRACE);
  const [, command] = /Slow frame 8 took 60\.0 ms.*\n +samplepoint (.*)/.exec(stdout);

  const alone = samplepoint(...command.split(" ")).stdout;
  assert.match(alone, /100\.0% +hawk/);
  assert.doesNotMatch(alone, /usual|Slow frame/);
  assert.match(samplepoint("report", TRACE, "--no-source-maps").stdout, /--no-source-maps --label/);
});

test("--hide-idle leaves [idle] out of the rows and the shares, also within a range", (t) => {
  const options = ["--hide-idle", "--from-ms", "50", "--to-ms", "95"];
  const { stdout } = report(t, gameTrace().stop(), ...options);

  assert.match(stdout, /^Duration 35\.0 ms without \[idle\].*\nFilter: from 50 ms to 95 ms\n/);
  assert.match(stdout, /25\.0 +71\.4% +35\.0 +100\.0% +update/);
  assert.doesNotMatch(stdout, /% +\[idle\]/);
  const onlyIdle = new TraceBuilder().status().spend(20, []).stop();
  assertOneLineError(report(t, onlyIdle, "--hide-idle", "--to-ms", "5"), /outside \[idle\]/);
  assertOneLineError(report(t, LEVELS, "--from-ms", "1s"), /number of milliseconds/);
});
