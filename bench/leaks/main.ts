// What it costs to follow live allocations, and to take a heap snapshot.
//
// No option turns the following off, so it is measured against a checkout from before it. Each
// build's time with allocations is divided by its own time without, which cancels whatever else
// differs between the two.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Command, Option } from "commander";
import type { Profiler, Session } from "../../js/record/sessions/types.js";
import { distFolder } from "../../tools/locations.js";
import { formatColumns, formatEstimate } from "../cost/format.js";
import { parseRounds } from "../cost/options.js";
import { estimateRatio, judge } from "../cost/statistics.js";
import { type Side, timeInTurns } from "../cost/turns.js";

const BOUND = 1.02;
const SNAPSHOT_OBJECTS = 1e6;
const TURNS = { steps: 100, rounds: 3 };

interface Guest {
  readonly profiler: Profiler;
  run(source: Uint8Array): unknown;
  call(name: string, ...args: number[]): unknown;
}

/** `trees` allocate about 100 MB. */
const RUNTIMES = [
  { name: "lua", factory: "createLua", workload: "workload.lua", trees: 8000 },
  { name: "quickjs", factory: "createQuickJS", workload: "workload.js", trees: 4000 },
] as const;
type Runtime = (typeof RUNTIMES)[number];

const { groups, against, scale, only } = new Command("npm run bench:leaks --")
  .option("--groups <n>", "observations of each ratio", parseRounds, 3)
  .option("--scale <n>", "makes each run this many times as long", Number, 1)
  .option("--against <checkout>", "a built checkout that does not follow live allocations")
  .addOption(new Option("--only <runtime>").choices(RUNTIMES.map(({ name }) => name)))
  .parse()
  .opts<{ groups: number; scale: number; against?: string; only?: string }>();

async function open(dist: string, { name, factory, workload }: Runtime): Promise<Guest> {
  const url = pathToFileURL(join(dist, name, "index.js")).href;
  const entry = (await import(url)) as Record<typeof factory, (options: object) => Promise<Guest>>;
  const guest = await entry[factory]({ perf: true });
  guest.run(readFileSync(new URL(workload, import.meta.url)));
  return guest;
}

/** The steps of one session, with its stop, at which the heap is walked. */
async function recording(dist: string, runtime: Runtime, allocations: boolean): Promise<Side> {
  const guest = await open(dist, runtime);
  const trees = Math.ceil((runtime.trees * scale) / TURNS.steps);
  let session: Session | undefined;
  return (step) => {
    session = step === 0 ? guest.profiler.start({ allocations }) : session;
    guest.call("work", step * trees + 1, (step + 1) * trees);
    if (step === TURNS.steps - 1) {
      session?.stop();
    }
  };
}

async function secondsForSnapshot(runtime: Runtime): Promise<number> {
  const guest = await open(distFolder, runtime);
  guest.call("fill", SNAPSHOT_OBJECTS);
  const start = performance.now();
  guest.profiler.heapSnapshot();
  return (performance.now() - start) / 1000;
}

async function measure(runtime: Runtime): Promise<string[][]> {
  // With no other checkout, ours stands in for it as the control.
  const otherDist = against === undefined ? distFolder : resolve(against, "dist");
  const sides = {
    time: await recording(distFolder, runtime, false),
    allocations: await recording(distFolder, runtime, true),
    otherTime: await recording(otherDist, runtime, false),
    otherAllocations: await recording(otherDist, runtime, true),
  };
  timeInTurns(sides, { ...TURNS, rounds: 1 }); // so that the engine has optimised each build
  const times = Array.from({ length: groups }, () => timeInTurns(sides, TURNS));

  const ours = estimateRatio(times.map((ms) => ms.allocations / ms.time));
  const added = estimateRatio(
    times.map((ms) => ms.allocations / ms.time / (ms.otherAllocations / ms.otherTime)),
  );
  const { verdict } = judge(added, BOUND);
  process.exitCode ||= verdict === "met" ? 0 : 1;
  return [
    ["allocations / time alone", formatEstimate(ours)],
    against === undefined
      ? ["control", formatEstimate(added)]
      : ["that / the other's", `${formatEstimate(added)}, bound ${BOUND} ${verdict}`],
    ["a snapshot of a million objects", `${(await secondsForSnapshot(runtime)).toFixed(1)} s`],
  ].map((row) => [runtime.name, ...row]);
}

const rows: string[][] = [];
for (const runtime of RUNTIMES.filter(({ name }) => (only ?? name) === name)) {
  rows.push(...(await measure(runtime)));
}
console.log(formatColumns(["Runtime", "Measure", "Time"], rows));
