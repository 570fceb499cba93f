// Each program prints thousands of random cases for one part of speed/. ROUNDS multiplies them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, test } from "node:test";
import { findNativeLua, skipUnless } from "../../../support/requirements.js";
import { CLI } from "../../../trace/support/command.js";

const INTERPRETED = ["--no-perf", "--no-jit"];
const COMPILED = ["--no-record", "--jit-threshold", "8"];
const nativeLua = findNativeLua();

function linesOf(command, args) {
  const options = { cwd: new URL(".", import.meta.url), encoding: "latin1", maxBuffer: Infinity };
  return execFileSync(command, args, options).split("\n");
}

describe("as in native Lua", { skip: skipUnless(nativeLua, "Lua 5.4") }, () => {
  for (const [name, program, tiers] of [
    ["compiled patterns match and fail", "patterns.lua", [INTERPRETED]],
    ["numbers are printed and parsed", "numbers.lua", [INTERPRETED]],
    ["tables grow and shift", "tables.lua", [INTERPRETED, COMPILED]],
    ["errors and yields unwind", "unwinding.lua", [INTERPRETED, COMPILED]],
    ["builtins take usual and unusual arguments", "library.lua", [INTERPRETED, COMPILED]],
    ["single bytes are taken and made", "characters.lua", [COMPILED]],
  ]) {
    test(name, () => {
      const expected = linesOf(nativeLua, [program]);
      assert.ok(expected.length > 2000);
      for (const flags of tiers) {
        const lines = linesOf(process.execPath, [CLI, "run", ...flags, program]);
        expected.forEach((line, index) => assert.equal(lines[index], line, `line ${index + 1}`));
      }
    });
  }
});
