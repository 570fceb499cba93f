// Lua's own tests, from the folder that LUA_TESTS names. They are not part of this project.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { describe, test } from "node:test";
import { project } from "../../../support/cli.js";

// Those that run alone, except literals.lua: it needs locales that Emscripten only pretends to have.
const FILES = `
  api attrib bitwise calls closure code constructs coroutine cstack db errors events files gc gengc
  goto locals math nextvar pm sort strings tpack utf8 vararg verybig`;

const DRIVER = `
  _port, _soft, _nomsg = true, true, true
  dofile((...))
  print("reached the end")`;

const CONFIGURATIONS = {
  "in the interpreter": ["--no-jit"],
  "by default": [],
  "at threshold 0": ["--jit-threshold", "0"],
  "at threshold 4, which specialises nearly everything": ["--jit-threshold", "4"],
};

const suiteFolder = process.env.LUA_TESTS;
const skip = suiteFolder ? false : "LUA_TESTS is not set";

for (const [configuration, options] of Object.entries(CONFIGURATIONS)) {
  describe(`Lua's own suite, recorded ${configuration}`, { skip }, () => {
    for (const file of FILES.trim().split(/\s+/)) {
      test(`${file}.lua`, (t) => {
        const { folder, run, profile } = project(t, { "driver.lua": DRIVER });
        cpSync(suiteFolder, folder, { recursive: true });
        const { status, stdout, stderr } = run([...options, "driver.lua", `${file}.lua`]);

        assert.equal(status, 0, stderr);
        assert.match(stdout, /reached the end/);
        assert.equal(profile("driver.nettrace").truncated, false);
      });
    }
  });
}
