import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import which from "which";
import { findNodeHeaders } from "../../../dist/listeners/prerequisites.js";
import { INTEL_API_FOLDER } from "../../../tools/test-downloads.js";
import { inCache } from "../../support/locations.js";
import { skipUnless } from "../../support/requirements.js";

const GIVE_UP_AFTER_MS = 180_000;

const isInstalled = (name) => which.sync(name, { nothrow: true }) !== null;

function hasNodeHeaders() {
  try {
    return Boolean(findNodeHeaders());
  } catch {
    return false;
  }
}

/** Values for node:test's `skip` option. What no package can mend may always be skipped. */
export const skipWithoutAddon = () =>
  process.platform !== "linux" || process.arch !== "x64"
    ? "listeners need Linux on x64"
    : skipUnless(isInstalled("cc") && isInstalled("c++"), "a C or C++ compiler") ||
      skipUnless(hasNodeHeaders(), "node.h");

export const skipWithoutPerf = () =>
  skipWithoutAddon() ||
  skipUnless(isInstalled("perf"), "perf") ||
  (run("perf", ["stat", "--event=cpu-clock", "true"]).status !== 0 &&
    "perf is not allowed to record here");

export const skipWithoutGdb = () =>
  skipWithoutAddon() ||
  skipUnless(isInstalled("gdb"), "gdb") ||
  (!/exited normally/.test(run("gdb", ["-nx", "-batch", "-ex", "run", "true"]).stdout) &&
    "gdb is not allowed to trace here");

/** `npm test` puts it in the cache if it can. */
export const INTEL_PREFIX = join(inCache(INTEL_API_FOLDER), "prefix");

export const skipWithoutIntelApi = () =>
  skipWithoutAddon() || skipUnless(existsSync(INTEL_PREFIX), "Intel's JIT profiling library");

export function run(program, args, { env, ...options } = {}) {
  return spawnSync(program, args, {
    encoding: "utf8",
    maxBuffer: Infinity,
    timeout: GIVE_UP_AFTER_MS,
    killSignal: "SIGKILL",
    env: { ...process.env, DEBUGINFOD_URLS: "", ...env },
    ...options,
  });
}

export function outputOf(program, args, options) {
  const { status, stdout, stderr } = run(program, args, options);
  assert.equal(status, 0, `${program} failed:\n${stderr}`);
  return stdout;
}

/** Builds a file of this folder as the shared library `path`. */
export function buildLibrary(source, path, flags = []) {
  const compiler = source.endsWith(".c") ? "cc" : "c++";
  const file = fileURLToPath(new URL(source, import.meta.url));
  outputOf(compiler, ["-shared", "-fPIC", ...flags, file, "-o", path]);
}

export function readCalls(path) {
  return readFileSync(path, "utf8").trimEnd().split("\n").map(JSON.parse);
}

/** Without the line that the addon's first use prints. */
export const messagesIn = (stderr) => stderr.replace(/^samplepoint: building .*\n/, "");
