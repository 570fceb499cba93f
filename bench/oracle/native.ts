// Builds signals.cpp for one runtime, and reads what it gives back.
import { execFileSync, execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findNodeHeaders } from "../../js/listeners/prerequisites.js";
import { configureWasm } from "../../tools/cmake.js";
import { fingerprint } from "../../tools/files.js";
import { buildRoot } from "../../tools/locations.js";

const FUNCTION_SIZE = 64;
const ADDRESSES = 12;
const IS_TIMED_OFFSET = 2 * FUNCTION_SIZE + ADDRESSES * 8;
const SIGNAL_SIZE = IS_TIMED_OFFSET + 8;

export interface Addon {
  start(memory: Uint8Array, addressOfLmfHead: number, addressOfFuel: number): void;
  /** Returns the signals. */
  stop(): ArrayBuffer;
  /** V8 reports optimised code late, so this comes after a turn of the event loop. */
  takeCode(): ArrayBuffer;
}

/** As `Function` in signals.cpp. */
export interface SeenFunction {
  readonly pointer: number;
  readonly line: number;
  readonly column: number;
  readonly text: string;
}

export interface Signal {
  readonly current: SeenFunction;
  readonly across: SeenFunction;
  /** Where the thread was, and then the return addresses. */
  readonly addresses: readonly number[];
  readonly isTimed: boolean;
  readonly gapMs: number;
}

/** What V8 made of one wasm function, in one of its tiers. */
export interface NativeCode {
  readonly start: number;
  readonly size: number;
  readonly name: string;
  readonly positions: readonly { readonly nativeOffset: number; readonly wasmOffset: number }[];
}

function pathOf(file: string): string {
  return new URL(file, import.meta.url).pathname;
}

/** As definitions of macros. `source` is the end of the path of a file that knows the types. */
async function layoutAfter(source: string): Promise<string[]> {
  const { folder, env } = await configureWasm("perf");
  const commands = JSON.parse(readFileSync(join(folder, "compile_commands.json"), "utf8")) as {
    readonly command: string;
    readonly file: string;
  }[];
  const found = commands.find(({ file }) => file.endsWith(source));
  if (found === undefined) {
    throw new Error(`the perf build does not compile ${source}`);
  }
  const compiler = found.command.slice(0, found.command.lastIndexOf(" -o "));
  const output = execSync(
    `${compiler} -w -O0 -S -emit-llvm -o - -include "${found.file}" -x c "${pathOf("layout.h")}"`,
    { cwd: folder, env, encoding: "utf8", maxBuffer: Infinity },
  );
  return [...output.matchAll(/^@layout_(\w+) = .* i32 (\d+)/gm)].map(
    ([, name = "", value = ""]) => `-D${name}=${value}`,
  );
}

export async function loadAddon(source: string): Promise<Addon> {
  return loadAddonWith(await layoutAfter(source));
}

/** `layout` has definitions of macros. */
export function loadAddonWith(layout: readonly string[]): Addon {
  const code = pathOf("signals.cpp");
  const folder = join(buildRoot(), "oracle");
  const key = [process.version, ...layout, readFileSync(code, "utf8")].join();
  const path = join(folder, `${fingerprint(key)}.node`);
  if (!existsSync(path)) {
    mkdirSync(folder, { recursive: true });
    const flags = ["-O2", "-std=c++20", "-fPIC", "-shared", "-isystem", findNodeHeaders()];
    execFileSync(process.env.CXX || "c++", [...flags, ...layout, code, "-o", path]);
  }
  const module = { exports: {} };
  process.dlopen(module, path);
  return module.exports as Addon;
}

function functionAt(bytes: Buffer, start: number): SeenFunction {
  const textStart = start + 12;
  return {
    pointer: bytes.readUInt32LE(start),
    line: bytes.readInt32LE(start + 4),
    column: bytes.readInt32LE(start + 8),
    text: bytes.toString("utf8", textStart, bytes.indexOf(0, textStart)),
  };
}

export function* readSignals(buffer: ArrayBuffer): Generator<Signal> {
  const bytes = Buffer.from(buffer);
  for (let start = 0; start < bytes.length; start += SIGNAL_SIZE) {
    yield {
      current: functionAt(bytes, start),
      across: functionAt(bytes, start + FUNCTION_SIZE),
      isTimed: bytes[start + IS_TIMED_OFFSET] !== 0,
      gapMs: bytes.readFloatLE(start + IS_TIMED_OFFSET + 4),
      addresses: Array.from(
        new BigUint64Array(buffer, start + 2 * FUNCTION_SIZE, ADDRESSES),
        Number,
      ),
    };
  }
}

export function readCode(buffer: ArrayBuffer): NativeCode[] {
  const entries = Buffer.from(buffer).toString().split("\0").slice(0, -1);
  return entries.map((entry) => {
    const [start, size, pairs = "", name = ""] = entry.split("\t");
    const positions = [...pairs.matchAll(/(\d+):(\d+)/g)].map(([, nativeOffset, wasmOffset]) => ({
      nativeOffset: Number(nativeOffset),
      wasmOffset: Number(wasmOffset),
    }));
    return { start: Number(start), size: Number(size), name, positions };
  });
}
