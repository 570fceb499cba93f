import { extname, parse, resolve } from "node:path";
import { Command, Option } from "commander";
import type * as Bell from "../../js/record/module/bell.js";
import { importBuilt } from "../cost/built.js";
import { type Agreement, agreementOf } from "./agreement.js";
import { type Engine, ENGINES } from "./engines.js";
import { loadAddon } from "./native.js";
import { observe } from "./observe.js";

const LEAST_OVERLAP = 95;
/** A coarse clock may be this many points worse, in both figures. */
const COARSE_ALLOWANCE = 1;
const ENGINE_NAMES = ENGINES.map(({ name }) => name);

const options = new Command("npm run bench:oracle --")
  .description("Compares self times on real libraries with a signal sampler's, from the same run.")
  .addOption(
    new Option("--engines <names...>", "eager is --jit-threshold 0")
      .choices(ENGINE_NAMES)
      .default(ENGINE_NAMES),
  )
  .option("--only <regex>", "the programs to run", "")
  .option("--files <paths...>", "other scripts to run, in place of the workloads")
  .option("--seconds <n>", "how long each program runs", Number, 12)
  .option("--interval <ms>", "the session's", Number, 1)
  .option("--clock-step <ms>", "coarsen the profiler's clock, as browsers do", Number, 0)
  .option("--no-bell", "refuse the session its thread, as short bursts and an app's own module do")
  .option("--rows <n>", "also list the functions that are furthest off", Number, 0)
  .parse()
  .opts<{
    engines: string[];
    only: string;
    files?: string[];
    seconds: number;
    interval: number;
    clockStep: number;
    bell: boolean;
    rows: number;
  }>();

if (!options.bell) {
  const { Bells } = await importBuilt<typeof Bell>("record/module/bell.js");
  Object.assign((await Bells.find()) ?? {}, { start: () => false });
}

function printRow(title: string, cells: readonly (number | string)[], end = ""): void {
  const texts = cells.map((cell) => (typeof cell === "number" ? cell.toFixed(1) : cell));
  console.log(
    `${title.padEnd(32)}${texts.map((text) => text.padStart(11)).join("")}  ${end}`.trimEnd(),
  );
}

function print(title: string, agreement: Agreement): void {
  const { worst, overlap, calling, worstBesidesCalls, rows } = agreement;
  printRow(title, [worst, overlap, calling, worstBesidesCalls], rows[0]?.name);
  for (const { name, truth, reported } of rows.slice(0, options.rows)) {
    console.log(
      `    ${name.padEnd(28)}${truth.toFixed(1)}% is reported as ${reported.toFixed(1)}%`,
    );
  }
}

function programsFor(engine: Engine): { name: string; path: string }[] {
  if (options.files === undefined) {
    return engine.programs();
  }
  return options.files
    .filter((file) => (extname(file) === ".lua") === (engine.runtime === "lua"))
    .map((file) => ({ name: parse(file).name, path: resolve(file) }));
}

/** Prints a row for each program, and returns whether each is within the bounds. */
async function check(engine: Engine): Promise<boolean[]> {
  const programs = programsFor(engine).filter(({ name }) => new RegExp(options.only).test(name));
  if (programs.length === 0) {
    return [];
  }
  const { seconds, interval: intervalMs, clockStep: clockStepMs } = options;
  const allowance = clockStepMs > 0 ? COARSE_ALLOWANCE : 0;
  const addon = await loadAddon(engine.source);
  const verdicts: boolean[] = [];
  for (const { name, path } of programs) {
    const found = agreementOf(
      await observe(addon, engine, path, { seconds, intervalMs, clockStepMs }),
    );
    print(`${engine.name}, ${name}`, found);
    verdicts.push(
      found.worst <= engine.bound + allowance && found.overlap >= LEAST_OVERLAP - allowance,
    );
  }
  return verdicts;
}

printRow("", ["Worst", "Overlap", "In calls", "Besides"]);
const verdicts: boolean[] = [];
for (const engine of ENGINES.filter(({ name }) => options.engines.includes(name))) {
  verdicts.push(...(await check(engine)));
}
if (verdicts.length === 0) {
  console.error("nothing to run: check --only, and bench/programs/README.md for the libraries");
  process.exit(2);
}
const met = verdicts.filter(Boolean).length;
console.log(`\n${String(met)} of ${String(verdicts.length)} are within their bounds.`);
process.exitCode = met === verdicts.length ? 0 : 1;
