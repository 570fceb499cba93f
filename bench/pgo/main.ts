// How well profiles made from traces agree with exact counts, and what each technique adds.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { PgoComparison } from "../../js/analysis/pgo/comparison.js";
import { cliPath } from "../../tools/locations.js";
import { sumOf } from "../../js/base/maps.js";
import { outputOf, timedScript } from "../cost/commands.js";
import { formatColumns } from "../cost/format.js";
import { luaWorkloads, type Program } from "../cost/programs.js";

const TARGET = 0.9;
const ROUNDS = 3;

/** Traces without branch records come from runs without them, so that their times are typical. */
const RECORDINGS = [
  { title: "Branch records", flags: ["--branch-records"] },
  { title: "Samples only", flags: [] },
];
const ATTRIBUTIONS = [
  { title: "", flags: [] },
  { title: ", no inlinees", flags: ["--no-inlinee-attribution"] },
];
const METHODS = RECORDINGS.flatMap((recording) =>
  ATTRIBUTIONS.map(({ title }) => recording.title + title),
);

const SCORES = {
  blockOverlap: "Block overlap",
  edgeOverlap: "Edge overlap",
  spearman: "Spearman",
  functionOverlap: "Function overlap",
} as const;

type Score = keyof typeof SCORES;
/** By round, then by method. */
type Rounds = PgoComparison[][];

function samplepoint(...args: string[]): string {
  return outputOf([process.execPath, cliPath, ...args]);
}

function measure(program: Program, folder: string): Rounds {
  const exact = join(folder, `${program.name}.pgo`);
  const sampled = join(folder, "sampled.pgo");
  const trace = join(folder, "run.nettrace");
  samplepoint("run", "--no-record", "--instrument", exact, ...timedScript(program));

  return Array.from({ length: ROUNDS }, () =>
    RECORDINGS.flatMap((recording) => {
      samplepoint("run", "-o", trace, ...recording.flags, ...timedScript(program));
      return ATTRIBUTIONS.map(({ flags }) => {
        samplepoint("pgo", "create", trace, "-o", sampled, ...flags);
        return JSON.parse(samplepoint("pgo", "compare", exact, sampled, "--json")) as PgoComparison;
      });
    }),
  );
}

function means(rounds: Rounds, score: Score): string[] {
  return METHODS.map((_, method) =>
    (sumOf(rounds, (round) => round[method]?.[score] ?? 0) / rounds.length).toFixed(3),
  );
}

function printScore(results: ReadonlyMap<string, Rounds>, score: Score): void {
  const rows = [...results].map(([name, rounds]) => [name, ...means(rounds, score)]);
  const overall = ["mean", ...means([...results.values()].flat(), score)];
  console.log(`${formatColumns([SCORES[score], ...METHODS], [...rows, overall])}\n`);
}

function measureOverlap(): boolean {
  const programs = luaWorkloads();
  if (programs.length === 0) {
    console.error("This needs Lua's workloads: bench/programs/README.md lists what they need.");
    return false;
  }
  const folder = mkdtempSync(join(tmpdir(), "samplepoint-bench-"));
  const results = new Map<string, Rounds>();
  try {
    programs.forEach((program) => results.set(program.name, measure(program, folder)));
  } finally {
    rmSync(folder, { recursive: true });
  }

  console.log(`Sampled against instrumented profiles, as means of ${ROUNDS} runs:\n`);
  (Object.keys(SCORES) as Score[]).forEach((score) => printScore(results, score));
  const lowest = Math.min(...[...results.values()].flat().map(([best]) => best?.blockOverlap ?? 0));
  const verdict = lowest >= TARGET ? "met" : "MISSED";
  console.log(
    `The lowest block overlap of any run with branch records is ${lowest.toFixed(3)}: ` +
      `the target of ${TARGET.toFixed(2)} is ${verdict}.`,
  );
  return lowest >= TARGET;
}

process.exitCode = measureOverlap() ? 0 : 1;
