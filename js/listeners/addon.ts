// The native addon. It is compiled at first use, for this Node, and kept in the user's cache.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { UserError, describeSystemError, isSystemError } from "../base/node/errors.js";
import { cacheRoot } from "./cache.js";
import { findIntelApi, findNodeHeaders, type IntelApi } from "./prerequisites.js";

/** What src/listeners/node/addon.cpp exports. */
export interface Addon {
  /** Takes each listener's name and then its folder. Returns whether any has started. */
  start(namesAndFolders: string[]): boolean;
  /** The module's code is reported as freed once V8 has collected it. */
  listenFor(moduleId: number, module: WebAssembly.Module): void;
  describe(
    moduleId: number,
    functionIndex: number,
    symbol: string,
    namesAndFilesOfFrames: string[],
    /** Triples of defined line, parent and call line. */
    frames: Uint32Array,
    /** Triples of wasm offset, frame and line. */
    sites: Uint32Array,
  ): void;
  /** Returns whether every listener heard of all code. */
  stop(): boolean;
}

const SOURCES = fileURLToPath(new URL("../../src/listeners", import.meta.url));
const INCLUDE = join(SOURCES, "../../include");
const BYTE_WRITER = [
  join(INCLUDE, "samplepoint/private/bytes.h"),
  join(SOURCES, "../core/platform/bytes.c"),
];
const COMMON_FLAGS = ["-O2", "-fPIC", "-fvisibility=hidden", "-pthread"];
const C_FLAGS = [...COMMON_FLAGS, "-std=c11", "-D_GNU_SOURCE"];
const CPP_FLAGS = [...COMMON_FLAGS, "-std=c++20", "-fno-rtti", "-shared"];

function listSources(): string[] {
  return [SOURCES, join(SOURCES, "node")]
    .flatMap((folder) => fs.readdirSync(folder).map((file) => join(folder, file)))
    .filter((file) => /\.(c|h|cpp)$/.test(file))
    .concat(BYTE_WRITER);
}

function cachedPath(intel: IntelApi | undefined): string {
  const settings = [process.version, process.versions.v8, C_FLAGS, CPP_FLAGS, intel];
  const hash = createHash("sha256").update(JSON.stringify(settings));
  listSources().forEach((file) => hash.update(fs.readFileSync(file)));
  return join(cacheRoot(), "listeners", `${hash.digest("hex").slice(0, 24)}.node`);
}

function runCompiler(variable: "CC" | "CXX", args: string[], folder: string): void {
  const command = process.env[variable]?.trim() || (variable === "CC" ? "cc" : "c++");
  const [program = "", ...ownArgs] = command.split(/\s+/);
  const { error, status, stderr } = spawnSync(program, [...ownArgs, ...args], {
    cwd: folder,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (error !== undefined) {
    throw new UserError(
      `cannot run ${program}: ${describeSystemError(error)}. Install C and C++ compilers ` +
        "(on Debian, build-essential), or name them in CC and CXX",
    );
  }
  if (status !== 0) {
    const lines = stderr.trim().split("\n");
    const cause = lines.find((line) => /error/i.test(line)) ?? lines[0] ?? "";
    const advice = /No space left|quota exceeded/i.test(stderr)
      ? `Free some space in ${dirname(folder)}`
      : `Name a newer compiler in ${variable}`;
    throw new UserError(`${program} cannot build the addon: ${cause}. ${advice}`);
  }
}

function compileIn(folder: string, intel: IntelApi | undefined): string {
  const nodeHeaders = findNodeHeaders();
  const intelFlags = intel ? ["-DSPN_HAS_INTEL_API", "-idirafter", intel.headers] : [];
  const cFiles = listSources().filter((file) => file.endsWith(".c"));
  runCompiler("CC", [...C_FLAGS, ...intelFlags, "-I", INCLUDE, "-c", ...cFiles], folder);

  const inputs = [join(SOURCES, "node", "addon.cpp"), ...fs.readdirSync(folder)];
  const libraries = [...(intel ? [intel.library] : []), "-ldl"];
  const output = join(folder, "addon.node");
  runCompiler(
    "CXX",
    [...CPP_FLAGS, "-I", INCLUDE, "-isystem", nodeHeaders, ...inputs, ...libraries, "-o", output],
    folder,
  );
  return output;
}

/** Runs that start together each build their own, and one of those stays. */
function build(path: string, intel: IntelApi | undefined): void {
  let folder: string | undefined;
  try {
    fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    folder = fs.mkdtempSync(`${path}-`);
    console.error("samplepoint: building the listeners' addon, which is needed once");
    fs.renameSync(compileIn(folder, intel), path);
  } catch (error) {
    if (!isSystemError(error)) {
      throw error;
    }
    throw new UserError(
      `cannot build the addon in ${dirname(path)}: ${describeSystemError(error)}. ` +
        "Set SAMPLEPOINT_CACHE to a folder of yours that has room",
    );
  } finally {
    if (folder !== undefined) {
      fs.rmSync(folder, { recursive: true, force: true });
    }
  }
}

function load(path: string): Addon {
  const module = { exports: {} };
  try {
    // A cache may have been put in a shared folder, where anybody could plant a library.
    const { uid } = fs.lstatSync(dirname(path));
    if (uid !== process.geteuid?.()) {
      throw new Error("its folder is another user's");
    }
    process.dlopen(module, path);
  } catch (error) {
    throw new UserError(
      `cannot load ${path}: ${describeSystemError(error)}. ` +
        "Delete it, or set SAMPLEPOINT_CACHE to a folder of yours that is not mounted noexec",
    );
  }
  return module.exports as Addon;
}

let loaded: Addon | undefined;

/** Throws a UserError that says what to do, if there can be no addon. */
export function loadAddon({ wantsIntelApi = false } = {}): Addon {
  if (process.platform !== "linux" || process.arch !== "x64") {
    throw new UserError(
      `listeners need Linux on x64, and this is ${process.platform} on ${process.arch}. ` +
        "Here, use samplepoint's own traces, or node --cpu-prof",
    );
  }
  if (loaded === undefined) {
    const intel = wantsIntelApi ? findIntelApi() : undefined;
    const path = cachedPath(intel);
    if (!fs.existsSync(path)) {
      build(path, intel);
    }
    loaded = load(path);
  }
  return loaded;
}
