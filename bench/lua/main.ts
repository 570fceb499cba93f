// What profiling costs Lua once the engine has optimised it. Each build is a module of its own in
// this process.
import { readFileSync } from "node:fs";
import { Command } from "commander";
import { openLuaFor } from "../cost/embedded-lua.js";
import { formatAgainstBound, formatColumns, formatEstimate } from "../cost/format.js";
import { parseRounds } from "../cost/options.js";
import { luaWorkloads } from "../cost/programs.js";
import { estimateOverall, estimateRatio } from "../cost/statistics.js";
import { type Side, timeInTurns, warmUp } from "../cost/turns.js";

const TURNS = { steps: 1, rounds: 5 };

/** Of the mean. */
const BOUNDS = { control: Infinity, perf: 1.01, recording: 1.02, allocations: 1.05 };
type Compared = keyof typeof BOUNDS;
type Build = Compared | "plain";
const COMPARED = Object.keys(BOUNDS) as Compared[];

const { groups, only, jit } = new Command("npm run bench:lua --")
  .option("--groups <n>", "observations of each ratio", parseRounds, 4)
  .option("--only <pattern>", "the workloads to run", (text) => new RegExp(text), /./)
  .option("--no-jit", "with the interpreter alone")
  .parse()
  .opts<{ groups: number; only: RegExp; jit: boolean }>();

// So that a turn lasts tens of milliseconds.
process.env.SCALE ??= "0.05";

async function open(build: Build, path: string): Promise<{ side: Side; close: () => void }> {
  const lua = await openLuaFor(path, { perf: build !== "plain" && build !== "control", jit });
  lua.setGlobal("source", readFileSync(path));
  lua.run("print = function() end; program = assert(load(source, '=program'))");
  if (build === "recording" || build === "allocations") {
    lua.profiler.start({ intervalMs: 1, allocations: build === "allocations", sink: () => true });
  }
  return {
    side: () => void lua.call("program"),
    close: () => {
      lua.close();
    },
  };
}

/** For each of COMPARED, its ratio in each group. */
async function measure(path: string): Promise<number[][]> {
  const states = await Promise.all(
    (["plain", ...COMPARED] as const).map(async (build) => ({
      build,
      ...(await open(build, path)),
    })),
  );
  const sides = Object.fromEntries(states.map(({ build, side }) => [build, side]));
  for (const { side } of states) {
    warmUp(() => side(0));
  }
  const times = Array.from({ length: groups }, () =>
    timeInTurns(sides as Record<Build, Side>, TURNS),
  );
  for (const { close } of states) {
    close();
  }
  return COMPARED.map((build) => times.map((ms) => ms[build] / ms.plain));
}

const results: { name: string; ratios: number[][] }[] = [];
for (const { name, path } of luaWorkloads().filter(({ name }) => only.test(name))) {
  results.push({ name, ratios: await measure(path) });
}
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
