// What profiling costs QuickJS once the engine has optimised it, and our variant beside the
// library's own.
import { Command } from "commander";
import { formatAgainstBound, formatColumns } from "../cost/format.js";
import { timeInProcesses } from "../cost/observations.js";
import { parseRounds } from "../cost/options.js";
import { type Estimate, estimateOverall, estimateRatio } from "../cost/statistics.js";

const RUNNER = new URL("runner.ts", import.meta.url);

const BUILDS = ["plain", "control", "stock", "perf", "recording", "allocations"] as const;
type Build = (typeof BUILDS)[number];
type Bounds = Partial<Record<Build, number>>;

const LIBRARY: Bounds = { stock: 1, perf: 1.01, recording: 1.02, allocations: 1.05 };
const COMPUTE: Bounds = { stock: 1, recording: 1.05 };
const BORDER: Bounds = { stock: 1, recording: 1.25 };
const WORK = Object.entries({
  acorn: LIBRARY,
  marked: LIBRARY,
  yaml: LIBRARY,
  mustache: LIBRARY,
  calls: COMPUTE,
  deepRecursion: COMPUTE,
  hostCalls: BORDER,
  price: BORDER,
});

const { groups, only, ownApi } = new Command("npm run bench:quickjs --")
  .option("--groups <n>", "observations of each ratio", parseRounds, 8)
  .option("--only <pattern>", "the work to run", (text) => new RegExp(text), /./)
  .option("--own-api", "through samplepoint/quickjs, whose border bench:border measures", false)
  .parse()
  .opts<{ groups: number; only: RegExp; ownApi: boolean }>();

const builds = BUILDS.filter((build) => !(ownApi && build === "stock"));
const compared = builds.filter((build) => build !== "plain");
const chosen = WORK.filter(([work, bounds]) => only.test(work) && !(ownApi && bounds === BORDER));

const results = chosen.map(([work, bounds]) => {
  const times = timeInProcesses(RUNNER, [work, ownApi ? "own" : "variant"], builds, groups);
  const ratiosOf = (build: Build): number[] =>
    times.map((ms) => (build === "stock" ? ms.plain / ms.stock : ms[build] / ms.plain));
  return { work, bounds, ratiosOf };
});
const rows = results.map(({ work, bounds, ratiosOf }) => [
  work,
  ...compared.map((build) => formatAgainstBound(estimateRatio(ratiosOf(build)), bounds[build])),
]);
const libraries = results.filter(({ bounds }) => bounds === LIBRARY);
if (libraries.length > 1) {
  const meanOf = (build: Build): Estimate =>
    estimateOverall(libraries.map(({ ratiosOf }) => ratiosOf(build)));
  rows.push([
    "mean of the libraries",
    ...compared.map((build) => formatAgainstBound(meanOf(build), LIBRARY[build])),
  ]);
}
const titles = compared.map((build) => (build === "stock" ? "plain / stock" : `${build} / plain`));
console.log(formatColumns(["Work", ...titles], rows));
