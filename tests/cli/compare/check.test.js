import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gameWith, traceOf } from "../../analysis/compare/support/runs.js";
import { assertOneLineError, folderWithTrace, TRACE } from "../../trace/support/command.js";
import { gameTrace, levelsTrace, TraceBuilder } from "../../trace/support/trace-builder.js";

const LEVELS = levelsTrace().stop();

function check(t, bytes, ...options) {
  return folderWithTrace(t, bytes).samplepoint("check", TRACE, ...options);
}

function checkAgainst(t, baseline, bytes, ...options) {
  const { folder, samplepoint } = folderWithTrace(t, bytes);
  writeFileSync(join(folder, "base.nettrace"), baseline);
  return samplepoint("check", TRACE, "--baseline", "base.nettrace", ...options);
}

test("every budget is listed in order, and a broken one gives exit code 1", (t) => {
  const { status, stdout } = check(
    t,
    LEVELS,
    ...["--max-total", "load=30ms", "--max-self", "Boss:fight (game.lua) = 59.5 %"],
    ...["--max-total", "load=5kB", "--max-self", "load=0s"],
  );

  assert.deepEqual(stdout.split("\n"), [
    "Verdict  Budget       Measured    Limit  Function",
    "kept     total time    30.0 ms  30.0 ms  load (src/game.lua:5)",
    "broken   self share      60.0%    59.5%  Boss:fight (src/game.lua:20)",
    "broken   total bytes    6.0 kB   5.0 kB  load (src/game.lua:5)",
    "kept     self time      0.0 ms   0.0 ms  load (src/game.lua:5)",
    "",
    "2 of 4 budgets broken.",
    "",
  ]);
  assert.equal(status, 1);
});

test("kept budgets give exit code 0, and --json and filters work", (t) => {
  const budget = ["--max-total", "Boss:fight=0.025s"];
  const { status, stdout } = check(t, LEVELS, ...budget, "--label", "level=cave", "--json");

  const name = "Boss:fight (src/game.lua:20)";
  assert.deepEqual(JSON.parse(stdout), {
    passed: true,
    budgets: [{ name, measure: "total", unit: "ms", limit: 25, value: 20, verdict: "kept" }],
  });
  assert.equal(status, 0);
});

test("growth breaks a budget only beyond its sampling error", (t) => {
  const budgets = ["ai", "physics", "draw"].flatMap((name) => ["--max-growth", `${name}=40%`]);
  const { status, stdout } = checkAgainst(t, gameWith(100), gameWith(250, 435, 205), ...budgets);

  assert.match(stdout, /broken .* \+150\.0% .*\nnoise .* \+45\.0% .*\nkept .* \+2\.5% /);
  assert.equal(status, 1);
});

test("recordings too short to catch twice the limit cannot pass, and the advice is enough", (t) => {
  const checkWork = (beforeMs, afterMs) => {
    const [before, after] = [beforeMs, afterMs].map((ms) => traceOf([["ai", "game.lua", 1, ms]]));
    return checkAgainst(t, before, after, "--max-growth", "ai=20%", "--json");
  };
  for (const afterMs of [20, 30]) {
    const { status, stdout, stderr } = checkWork(20, afterMs);
    const { passed, budgets } = JSON.parse(stdout);
    assert.deepEqual([status, passed, budgets[0].verdict], [2, false, "undecided"]);
    assert.match(stderr, /error of ai \(game\.lua:1\) is too large.*for at least 1 s/);

    const ms = Math.ceil(budgets[0].neededMs);
    assert.deepEqual([checkWork(ms, ms).status, checkWork(ms, 1.4 * ms).status], [0, 1]);
  }
});

test("a short recording is enough for a function that got far faster", (t) => {
  assert.equal(checkAgainst(t, gameWith(100), gameWith(20), "--max-growth", "ai=10%").status, 0);
});

test("growth follows a function that moved, and counts a new one from nothing", (t) => {
  const baseline = traceOf([["ai", "old/game.lua", 1, 100]]);
  const moved = traceOf([
    ["fresh", "new/game.lua", 1, 50],
    ["ai", "new/game.lua", 40, 100],
  ]);
  const budgets = ["--max-self-growth", "ai=50%", "--max-growth", "fresh=50%"];

  assert.match(checkAgainst(t, baseline, moved, ...budgets).stdout, /kept .*\nbroken .* new /);
});

test("--by-share forgives a slower machine", (t) => {
  const statusWith = (...options) =>
    checkAgainst(t, gameWith(100), gameWith(200, 600, 400), "--max-growth", "ai=40%", ...options)
      .status;

  assert.deepEqual([statusWith(), statusWith("--by-share")], [1, 0]);
});

const GAME = gameTrace().stop();
const BUDGET = ["--max-total", "update=90%"];

const ERRORS = {
  "no budget": [GAME, [], /needs a budget/],
  "an unknown function": [GAME, ["--max-self", "updat=1s"], /did you mean "update \(game/],
  "a limit with no unit": [GAME, ["--max-self", "update=12"], /NAME=LIMIT/],
  "growth written as a limit": [GAME, ["--max-self", "update=+10%"], /NAME=LIMIT/],
  "a share that cannot be passed": [GAME, ["--max-self", "update=120%"], /over 100%/],
  "growth with no baseline": [GAME, ["--max-growth", "update=5%"], /needs --baseline/],
  "a baseline that nothing uses": [GAME, [...BUDGET, "--baseline", TRACE], /--max-growth/],
  "bytes with no allocations": [GAME, ["--max-self", "update=1MB"], /--allocations/],
  "a trace with no samples": [new TraceBuilder().status().finish(), BUDGET, /no sampled work/],
};

for (const [description, [bytes, options, cause]] of Object.entries(ERRORS)) {
  test(`${description} is an error, not a pass`, (t) => {
    assertOneLineError(check(t, bytes, ...options), cause);
  });
}

test("a cut or lossy trace cannot pass, nor can such a baseline", (t) => {
  const cut = check(t, GAME.subarray(0, -1), ...BUDGET);
  const lossy = checkAgainst(t, gameTrace().lose(1).stop(), GAME, "--max-growth", "update=5%");

  assert.match(cut.stderr, /game\.nettrace, since it is cut short/);
  assert.match(lossy.stderr, /base\.nettrace, since it lost events/);
  assert.deepEqual([cut.status, lossy.status], [2, 2]);
});

test("a file of two traces cannot pass by its first", (t) => {
  const { status, stderr } = check(t, Buffer.concat([GAME, GAME]), ...BUDGET);

  assert.match(stderr, /since it goes on after its end/);
  assert.equal(status, 2);
});

test("a budget follows a function from the line that it had in the baseline", (t) => {
  const baseline = traceOf([["<anonymous>", "game.lua", 5, 100]]);
  const moved = traceOf([["<anonymous>", "game.lua", 9, 300]]);
  const budget = ["--max-growth", "<anonymous> (game.lua:5)=10%"];

  assert.match(checkAgainst(t, baseline, moved, ...budget).stdout, /broken .*\(game\.lua:9\)/);
});

test("a function that only the baseline has is an error that says so", (t) => {
  const without = traceOf([["physics", "game.lua", 10, 300]]);

  assertOneLineError(
    checkAgainst(t, gameWith(100), without, "--max-growth", "ai=10%"),
    /only the baseline has "ai \(game\.lua:1\)"/,
  );
});
