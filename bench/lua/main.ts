// What profiling costs Lua once the engine has optimised it.
import { Command } from "commander";
import { formatAgainstBound, formatColumns, formatEstimate } from "../cost/format.js";
import { timeInProcesses } from "../cost/observations.js";
import { parseRounds } from "../cost/options.js";
import { luaWorkloads } from "../cost/programs.js";
import { estimateOverall, estimateRatio } from "../cost/statistics.js";

const RUNNER = new URL("runner.ts", import.meta.url);

/** Of the mean. */
const BOUNDS = { control: Infinity, perf: 1.01, recording: 1.02, allocations: 1.05 };
type Compared = keyof typeof BOUNDS;
const COMPARED = Object.keys(BOUNDS) as Compared[];

const { groups, only, jit } = new Command("npm run bench:lua --")
  .option("--groups <n>", "observations of each ratio", parseRounds, 4)
  .option("--only <pattern>", "the workloads to run", (text) => new RegExp(text), /./)
  .option("--no-jit", "with the interpreter alone")
  .parse()
  .opts<{ groups: number; only: RegExp; jit: boolean }>();

/** For each of COMPARED, its ratio in each group. */
function measure(path: string): number[][] {
  const times = timeInProcesses(
    RUNNER,
    [path, jit ? "jit" : "no-jit"],
    ["plain", ...COMPARED],
    groups,
  );
  return COMPARED.map((build) => times.map((ms) => ms[build] / ms.plain));
}

const results = luaWorkloads()
  .filter(({ name }) => only.test(name))
  .map(({ name, path }) => ({ name, ratios: measure(path) }));
if (results.length === 0) {
  console.error("nothing to run: check --only, and bench/programs/README.md for the libraries");
  process.exit(2);
}
const rows = results.map(({ name, ratios }) => [
  name,
  ...ratios.map((each) => formatEstimate(estimateRatio(each))),
]);
const means = COMPARED.map((build, column) =>
  formatAgainstBound(
    estimateOverall(results.map(({ ratios }) => ratios[column] ?? [])),
    BOUNDS[build],
  ),
);
const titles = COMPARED.map((build) => `${build} / plain`);
console.log(formatColumns(["Workload", ...titles], [...rows, ["mean", ...means]]));
