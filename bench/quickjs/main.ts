// What profiling costs QuickJS once the engine has optimised it, and our variant beside the
// library's own. Each build is a module of its own in this process.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { formatAgainstBound, formatColumns } from "../cost/format.js";
import { parseRounds } from "../cost/options.js";
import { estimateRatio } from "../cost/statistics.js";
import { type Side, timeInTurns, warmUp } from "../cost/turns.js";
import { openContext, sumPrices } from "../cost/variant-host.js";
import { openOwnApi } from "./own-api.js";

const WORK_FILE = fileURLToPath(new URL("work.js", import.meta.url));
const GUEST_CALLS = 100;
const STEPS = 8;
const TURNS = { steps: 1, rounds: 9 };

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

async function openVariant(build: string): Promise<(work: string) => Side> {
  const vm = await openContext(build);
  const source = readFileSync(WORK_FILE, "utf8");
  const exports = vm.unwrapResult(vm.evalCode(source, WORK_FILE, { type: "module" }));
  return (work) => {
    const run = vm.getProp(exports, work);
    if (work === "price") {
      return () => void sumPrices(vm, run, GUEST_CALLS);
    }
    return (step) =>
      vm
        .newNumber(step)
        .consume((number) => vm.unwrapResult(vm.callFunction(run, vm.undefined, number)))
        .dispose();
  };
}

function open(build: Build): Promise<(work: string) => Side> {
  const name = build === "control" ? "plain" : build;
  return ownApi ? openOwnApi(name, WORK_FILE) : openVariant(name);
}

/** A bell is trusted only where the work comes in long bursts. */
function inOneStep(side: Side): Side {
  return () => {
    for (let step = 0; step < STEPS; step++) {
      side(step);
    }
  };
}

const builds = BUILDS.filter((build) => !(ownApi && build === "stock"));
const modules = await Promise.all(builds.map(async (build) => [build, await open(build)] as const));
const compared = builds.filter((build) => build !== "plain");
const chosen = WORK.filter(([work, bounds]) => only.test(work) && !(ownApi && bounds === BORDER));

const rows = chosen.map(([work, bounds]) => {
  const sides = Object.fromEntries(
    modules.map(([build, sideFor]) => [build, inOneStep(sideFor(work))]),
  );
  for (const side of Object.values(sides)) {
    warmUp(() => side(0));
  }
  const times = Array.from({ length: groups }, () =>
    timeInTurns(sides as Record<Build, Side>, TURNS),
  );
  const ratiosOf = (build: Build): number[] =>
    times.map((ms) => (build === "stock" ? ms.plain / ms.stock : ms[build] / ms.plain));
  return [
    work,
    ...compared.map((build) => formatAgainstBound(estimateRatio(ratiosOf(build)), bounds[build])),
  ];
});
const titles = compared.map((build) => (build === "stock" ? "plain / stock" : `${build} / plain`));
console.log(formatColumns(["Work", ...titles], rows));
