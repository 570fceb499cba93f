import assert from "node:assert/strict";
import { test } from "node:test";
import { ratioTable } from "../../bench/cost/report.ts";
import { runRounds } from "../../bench/cost/rounds.ts";
import { judgeComparison } from "../../bench/cost/targets.ts";
import { Timings } from "../../bench/cost/timings.ts";

const COMPARISON = { subject: "perf", reference: "plain", meanBound: 1.5, programBound: 1.08 };

const compute = (name) => ({ name, kind: "compute" });

/** The machine gets slower with every round, which pairing must cancel. */
function timingsWith(ratiosByProgram) {
  const timings = new Timings();
  for (const [program, ratios] of Object.entries(ratiosByProgram)) {
    ratios.forEach((ratio, round) => {
      const seconds = 2 ** round;
      timings.add(program, "plain", `checksum\n${seconds}\n`);
      timings.add(program, "perf", `checksum\n${seconds * ratio}\n`);
    });
  }
  return timings;
}

test("ratios pair the runs of one round", () => {
  const timings = timingsWith({ sorting: [1.5, 1.25, 1] });
  assert.deepEqual(timings.ratios("sorting", COMPARISON), [1.5, 1.25, 1]);
});

test("the bound on each program names the slowest", () => {
  const timings = timingsWith({ quick: [1, 1, 1], slow: [1.1, 1.1, 1.1] });
  const [mean, eachProgram] = judgeComparison(COMPARISON, ["quick", "slow"].map(compute), timings);
  assert.equal(mean.verdict, "met");
  assert.equal(eachProgram.verdict, "missed");
  assert.equal(eachProgram.measured, "1.100 [1.100, 1.100] slow");
});

test("quick compute programs do not hide slow libraries", () => {
  const timings = timingsWith({ sorting: [1, 1], library: [1.6, 1.6] });
  const programs = [compute("sorting"), { name: "library", kind: "workloads" }];
  const findings = judgeComparison({ ...COMPARISON, programBound: undefined }, programs, timings);
  assert.deepEqual(
    findings.map(({ verdict }) => verdict),
    ["met", "missed"],
  );
});

test("a floor is judged on its own kind of program", () => {
  const timings = timingsWith({ sorting: [1.5, 1.5], library: [1, 1] });
  const programs = [compute("sorting"), { name: "library", kind: "workloads" }];
  const verdicts = (judgedOn, among = programs) =>
    judgeComparison(
      { subject: "perf", reference: "plain", meanFloor: 1.4, judgedOn },
      among,
      timings,
    ).map(({ verdict }) => verdict);

  assert.deepEqual(verdicts("compute"), ["met"]);
  assert.deepEqual(verdicts("workloads"), ["missed"]);
  assert.deepEqual(verdicts("workloads", [compute("sorting")]), []);
});

test("a reference runs three rounds, and another dialect only what it gets right", (t) => {
  t.mock.method(console, "error", () => {});
  const printing = (answer, seconds) => ["printf", `${answer}\n${seconds}\n`];
  const dialect = { right: printing("ok", 1), wrong: printing("other", 1), failing: ["false"] };
  const programs = Object.keys(dialect).map(compute);
  const configurations = [
    { name: "plain", command: () => printing("ok", 2) },
    {
      name: "luajit",
      command: ({ name }) => dialect[name],
      isReference: true,
      isOtherDialect: true,
    },
  ];
  const timings = runRounds({ rounds: 4, programs, configurations }, "unused");

  const comparison = { subject: "plain", reference: "luajit" };
  assert.deepEqual(timings.ratios("right", comparison), [2, 2, 2]);
  const table = ratioTable("plain", [comparison], programs, timings);
  assert.match(table, /^wrong +2\.000 +n\/a\nfailing +2\.000 +n\/a$/m);
  assert.match(table, /^mean, compute .* \(1 of 3\)$/m);
});

test("a checksum that differs between configurations is an error", () => {
  const timings = timingsWith({ sorting: [1] });
  assert.throws(() => timings.add("sorting", "wasmoon", "other\n1\n"), /"other" under wasmoon/);
});

test("a run that ends before printing its time is an error", () => {
  assert.throws(() => new Timings().add("sorting", "plain", "sorting\t12\n"), /no checksum/);
});
