// What recording costs Python, beside cProfile. One Pyodide runs every configuration in turn.
// A run lasts about 10 ms, so that those of one pass find the machine in the same state. A round gives
// the median ratio of several passes, which leaves out the machine's pauses.

import { Command } from "commander";
import type * as Built from "../../js/runtimes/python/index.js";
import { importBuilt } from "../cost/built.js";
import { formatColumns, formatEstimate } from "../cost/format.js";
import { shuffled } from "../cost/rounds.js";
import { type Estimate, estimateOverall, estimateRatio, judge } from "../cost/statistics.js";
import { loadWithLibraries, NEEDS, type Program, programsOf } from "./programs.js";

/** The most that recording may cost each, as a ratio. */
const GROUPS = { libraries: 1.08, standard: 1.08, javascript: 1.3 };
const PASSES_PER_ROUND = 5;
const WARM_UP_TURNS = 6;
/** Under cProfile a turn is slow, and a few are enough. */
const CPROFILE_ROUNDS = 2;

const options = new Command("npm run bench:python --")
  .description(NEEDS)
  .option("--rounds <n>", `each has ${PASSES_PER_ROUND} turns of each configuration`, Number, 10)
  .option("--only <regex>", "the programs to run", "")
  .option("--no-cprofile", "leave out cProfile")
  .parse()
  .opts<{ rounds: number; only: string; cprofile: boolean }>();

const { attachPyodide } = await importBuilt<typeof Built>("runtimes/python/index.js");
const pyodide = await loadWithLibraries();
const profiler = await attachPyodide(pyodide);
const withCProfile = pyodide.runPython(
  "import cProfile; lambda program: cProfile.Profile().runcall(program)",
) as (program: Program) => void;
const collectGarbage = pyodide.runPython("import gc; gc.collect") as Program;
/** So that collecting before each turn is quick. */
const keepAllObjects = pyodide.runPython("gc.freeze") as Program;

/** Times a second run, since starting a session leaves the caches cold and its tables empty. */
function msOf(program: Program): number {
  program();
  collectGarbage();
  const start = performance.now();
  program();
  return performance.now() - start;
}

/** With no session there are no hooks, so the first two are also a same-binary control. */
const CONFIGURATIONS: Record<string, (program: Program) => number> = {
  baseline: msOf,
  "no session": msOf,
  recording(program) {
    const session = profiler.start();
    const ms = msOf(program);
    session.stop();
    return ms;
  },
  ...(options.cprofile && { cProfile: (program) => msOf(() => withCProfile(program)) }),
};
const COMPARED = Object.keys(CONFIGURATIONS).slice(1);

/** For each of these configurations, its ratio to the baseline. */
function runRound(program: Program, names: readonly string[]): Map<string, number> {
  const passes = Array.from({ length: PASSES_PER_ROUND }, () =>
    Object.fromEntries(
      shuffled(["baseline", ...names]).map((name) => [name, CONFIGURATIONS[name]?.(program)]),
    ),
  );
  const medianOf = (name: string): number =>
    passes
      .map((ms) => (ms[name] ?? NaN) / (ms.baseline ?? NaN))
      .sort((left, right) => left - right)[PASSES_PER_ROUND >> 1] ?? NaN;
  return new Map(names.map((name) => [name, medianOf(name)]));
}

/** For each configuration, its ratio to the baseline in each round. */
function ratiosOf(program: Program): number[][] {
  const rounds = Array.from({ length: options.rounds }, (_, round) =>
    runRound(
      program,
      COMPARED.filter((name) => name !== "cProfile" || round < CPROFILE_ROUNDS),
    ),
  );
  return COMPARED.map((name) => rounds.flatMap((ratios) => ratios.get(name) ?? []));
}

const groups = Object.entries(GROUPS).map(([group, bound]) => ({
  group,
  bound,
  programs: programsOf(pyodide, group, options.only),
}));
keepAllObjects();
for (let turn = 0; turn < WARM_UP_TURNS; turn++) {
  for (const [, program] of groups.flatMap(({ programs }) => programs)) {
    CONFIGURATIONS.recording?.(program);
  }
}

for (const { group, bound, programs } of groups) {
  const results = programs.map(([name, program]) => ({ name, ratios: ratiosOf(program) }));
  if (results.length === 0) {
    continue;
  }
  const overallOf = (column: number): Estimate =>
    estimateOverall(results.map(({ ratios }) => ratios[column] ?? []));
  const rows = [
    ...results.map(({ name, ratios }) => [name, ...ratios.map(estimateRatio).map(formatEstimate)]),
    ["geometric mean", ...COMPARED.map((_, column) => formatEstimate(overallOf(column)))],
  ];
  const { verdict } = judge(overallOf(COMPARED.indexOf("recording")), bound);
  console.log(`${formatColumns([group, ...COMPARED], rows)}\nAt most ${bound}: ${verdict}\n`);
}
