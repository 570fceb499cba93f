import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { projectRoot } from "../../support/locations.js";
import { profileOf } from "../../support/profile.js";
import { findLuaLibraries, findNativeLua, skipUnless } from "../../support/requirements.js";

const WORKLOADS = join(projectRoot, "bench", "programs", "workloads");
const CLI = join(projectRoot, "dist", "cli", "main.js");

const nativeLua = findNativeLua();
const skip =
  skipUnless(nativeLua, "A native Lua 5.4") ||
  skipUnless(findLuaLibraries(), "The workloads' set of Lua libraries");

function outputOf(executable, args) {
  const env = { ...process.env, SCALE: "0.1" };
  return execFileSync(executable, args, { cwd: WORKLOADS, env, encoding: "utf8", stdio: "pipe" });
}

for (const driver of readdirSync(WORKLOADS).filter((file) => file.startsWith("run_"))) {
  test(`${driver} prints the same while recording as in native Lua`, { skip }, (t) => {
    const folder = mkdtempSync(join(tmpdir(), "samplepoint-workload-"));
    t.after(() => rmSync(folder, { recursive: true }));
    const trace = join(folder, "workload.nettrace");

    const printed = outputOf(process.execPath, [CLI, "run", "-o", trace, driver]);

    assert.match(printed, /^\w+\t\d+\n$/);
    assert.equal(printed, outputOf(nativeLua, [driver]));
    const { functions, lostEvents } = profileOf(readFileSync(trace));
    assert.ok(functions.has(`<main> (${driver}:0)`), [...functions.keys()].join("\n"));
    assert.equal(lostEvents, 0);
  });
}
