import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { projectRoot } from "../../tools/locations.js";
import { readProfile } from "../../js/trace/index.js";
import { costFile, outputOf, samplepointRun, timedScript } from "./commands.js";
import { luaWorkloads, type Program, quickJSPrograms } from "./programs.js";
import { type Finding, judgeSize } from "./targets.js";

const MAX_ADDED_WASM_KB = 25;
const MAX_BYTES_PER_SAMPLE = 16;

const SHORT_RUN_SECONDS = "1";
const LONG_RUN_SECONDS = "4";

interface TraceSize {
  readonly bytes: number;
  readonly samples: number;
}

function gzippedWasmBytes(name: string): number {
  return gzipSync(readFileSync(join(projectRoot, "dist", "wasm", name))).length;
}

function recordedSize(script: string[], traceFile: string): TraceSize {
  outputOf(samplepointRun(["--output", traceFile, ...script]));
  const trace = readFileSync(traceFile);
  return { bytes: trace.length, samples: readProfile(trace).samples };
}

function addedWasmKB(runtime: string): number {
  return (gzippedWasmBytes(`${runtime}-perf.wasm`) - gzippedWasmBytes(`${runtime}.wasm`)) / 1000;
}

/** The difference of two runs leaves out what is written once: header, names and rundown. */
function marginalBytesPerSample(traceFile: string): number {
  const short = recordedSize([costFile("steady.lua"), SHORT_RUN_SECONDS], traceFile);
  const long = recordedSize([costFile("steady.lua"), LONG_RUN_SECONDS], traceFile);
  return (long.bytes - short.bytes) / (long.samples - short.samples);
}

/** The whole file over its samples, if there is a program of that name. */
function printBytesPerSample(programs: Program[], name: string, traceFile: string): void {
  const program = programs.find((each) => each.name === name);
  if (program !== undefined) {
    const { bytes, samples } = recordedSize(timedScript(program), traceFile);
    console.log(`A whole trace of ${name} takes ${(bytes / samples).toFixed(1)} bytes per sample.`);
  }
}

export function luaSizes(traceFile: string): Finding[] {
  printBytesPerSample(luaWorkloads(), "luacheck", traceFile);
  const marginalBytes = marginalBytesPerSample(traceFile);
  return [
    judgeSize("added wasm, gzipped KB", addedWasmKB("lua"), MAX_ADDED_WASM_KB),
    judgeSize("bytes per sample of a known stack", marginalBytes, MAX_BYTES_PER_SAMPLE),
  ];
}

export function quickJSSizes(traceFile: string): Finding[] {
  printBytesPerSample(quickJSPrograms(), "acorn", traceFile);
  console.log(`The profiler adds ${addedWasmKB("quickjs").toFixed(1)} KB of gzipped wasm.`);
  return [];
}
