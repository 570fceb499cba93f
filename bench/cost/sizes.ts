import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { projectRoot } from "../../js/setup/locations.js";
import { readProfile } from "../../js/trace/index.js";
import { costFile, outputOf, samplepointRun, timedScript } from "./commands.js";
import type { Program } from "./programs.js";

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

export function addedWasmBytes(): number {
  return gzippedWasmBytes("lua-perf.wasm") - gzippedWasmBytes("lua.wasm");
}

/** The difference of two runs leaves out what is written once: header, names and rundown. */
export function marginalBytesPerSample(traceFile: string): number {
  const short = recordedSize([costFile("steady.lua"), SHORT_RUN_SECONDS], traceFile);
  const long = recordedSize([costFile("steady.lua"), LONG_RUN_SECONDS], traceFile);
  return (long.bytes - short.bytes) / (long.samples - short.samples);
}

/** The whole file over its samples. */
export function realBytesPerSample(program: Program, traceFile: string): number {
  const { bytes, samples } = recordedSize(timedScript(program), traceFile);
  return bytes / samples;
}
