// Python's self times beside the oracle's. Its signals come in turns that have no session, so they
// see the program as it runs undisturbed. A C function counts as the Python function that called it.

import { Command } from "commander";
import { OBJECT, Interpreter, STRING } from "../../js/runtimes/python/cpython/interpreter.js";
import { findLayout, TAG_BITS } from "../../js/runtimes/python/cpython/layout.js";
import type * as Attaching from "../../js/runtimes/python/profiler.js";
import { readProfile } from "../../js/trace/index.js";
import { importBuilt } from "../cost/built.js";
import { inSteps } from "../cost/clock.js";
import { formatColumns } from "../cost/format.js";
import { type Agreement, agreementOf } from "../oracle/agreement.js";
import { type Addon, loadAddonWith, readSignals } from "../oracle/native.js";
import { loadWithLibraries, NEEDS, type Program, programsOf } from "./programs.js";

const GROUPS = ["libraries", "standard", "tiny"];
const TURN_MS = 500;
/** The oracle keeps only the end of a file's name. */
const KEPT_CHARACTERS = 24;

const options = new Command("npm run bench:python-oracle --")
  .description(NEEDS)
  .option("--only <regex>", "the programs to run", "")
  .option("--seconds <n>", "how long each program is recorded", Number, 6)
  .option("--clock-step <ms>", "coarsen the profiler's clock, as browsers do", Number, 0)
  .option("--rows <n>", "also list the functions that are furthest off", Number, 0)
  .parse()
  .opts<{ only: string; seconds: number; clockStep: number; rows: number }>();

function loadAddonFor(python: Interpreter): Addon {
  const { currentThread, thread, frame, code } = findLayout(python);
  const macros = {
    CURRENT_THREAD: currentThread,
    THREAD_FRAME: 4 * thread.frame,
    FRAME_PREVIOUS: 4 * frame.previous,
    CODE_FILE: 4 * code.file,
    CODE_LINE: 4 * code.firstLine,
    OBJECT_TYPE: 4 * OBJECT.type,
    OBJECT_SIZE: 4 * OBJECT.size,
    STRING_TEXT: STRING.asciiHeader,
    TYPE_OF_CODE: python.c._PyCode_Type,
    TAG_BITS,
  };
  return loadAddonWith(Object.entries(macros).map(([name, value]) => `-DPYTHON_${name}=${value}`));
}

const { attach } = await importBuilt<typeof Attaching>("runtimes/python/profiler.js");
const pyodide = await loadWithLibraries();
const python = new Interpreter(pyodide);
const addon = loadAddonFor(python);
const now = inSteps(performance.now.bind(performance), options.clockStep);
const { profiler } = await attach(pyodide, { now });

function runTurn(program: Program): void {
  const endMs = performance.now() + TURN_MS;
  while (performance.now() < endMs) {
    program();
  }
}

function add(amounts: Map<string, number>, file: string, line: number, amount: number): void {
  const name = `${file.slice(-KEPT_CHARACTERS)}:${line}`;
  amounts.set(name, (amounts.get(name) ?? 0) + amount);
}

function addSignals(truth: Map<string, number>, program: Program): void {
  addon.start(python.bytes, 0, 0);
  runTurn(program);
  for (const { current } of readSignals(addon.stop())) {
    if (current.text !== "") {
      add(truth, current.text, current.line, 1);
    }
  }
  addon.takeCode();
}

function addSamples(reportedMs: Map<string, number>, program: Program): void {
  const session = profiler.start();
  runTurn(program);
  const { stacks } = readProfile(session.stop());
  for (const { locations, ms } of stacks) {
    const frame = locations.findLast(({ frame }) => frame.kind === "script")?.frame;
    if (frame !== undefined) {
      add(reportedMs, frame.chunk ?? "", frame.definedLine, ms);
    }
  }
}

function compare(program: Program): Agreement {
  const truth = new Map<string, number>();
  const reportedMs = new Map<string, number>();
  addSamples(new Map(), program); // warms up
  for (let ms = 0; ms < 1000 * options.seconds; ms += TURN_MS) {
    addSignals(truth, program);
    addSamples(reportedMs, program);
  }
  const none = new Map<string, number>();
  return agreementOf({ truth, reportedMs, metered: none, calling: none, callingAcross: none });
}

const table: string[][] = [];
for (const [name, program] of GROUPS.flatMap((group) => programsOf(pyodide, group, options.only))) {
  const { worst, overlap, rows } = compare(program);
  table.push([name, worst.toFixed(1), overlap.toFixed(1), ""]);
  for (const row of rows.slice(0, options.rows)) {
    table.push([
      "",
      "",
      "",
      `${row.name}: ${row.truth.toFixed(1)}% as ${row.reported.toFixed(1)}%`,
    ]);
  }
}
console.log(formatColumns(["Program", "Worst", "Overlap", ""], table));
