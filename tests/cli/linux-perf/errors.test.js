import assert from "node:assert/strict";
import { chmodSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { project } from "../../support/cli.js";
import { assertOneLineError, CLI } from "../../trace/support/command.js";
import { messagesIn, run, skipWithoutAddon } from "../../listeners/support/tools.js";

const skip = skipWithoutAddon();

/** Answers as perf does when the kernel refuses it. */
const FORBIDDEN_PERF = `#!/bin/sh
[ "$1" = --version ] && exit
echo "Error:" >&2
echo "Consider adjusting /proc/sys/kernel/perf_event_paranoid setting to open" >&2
exit 255
`;

function setUp(t) {
  const { folder } = project(t, { "main.lua": "print('ran')", "bin/perf": FORBIDDEN_PERF });
  chmodSync(join(folder, "bin", "perf"), 0o755);
  const path = join(folder, "bin") + delimiter + process.env.PATH;
  const linuxPerf = (args, env = { PATH: path }) => {
    const result = run(process.execPath, [CLI, "linux-perf", ...args], { cwd: folder, env });
    return { ...result, stderr: messagesIn(result.stderr) };
  };
  return { folder, linuxPerf };
}

test("bad arguments are refused before the script runs", (t) => {
  const { linuxPerf } = setUp(t);
  assertOneLineError(linuxPerf(["absent.lua"]), /cannot read absent\.lua/);
  assertOneLineError(linuxPerf(["app.js"]), /only for Lua/);
  assertOneLineError(linuxPerf(["--call-graph", "lbr", "main.lua"]), /fp, dwarf/);
  assertOneLineError(linuxPerf(["-o", "./main.lua", "main.lua"]), /it is the script itself/);
  assertOneLineError(linuxPerf(["-o", "-", "main.lua"]), /must go to a file/);
});

test("a missing perf gets the name of its package", { skip }, (t) => {
  const { folder, linuxPerf } = setUp(t);
  assertOneLineError(linuxPerf(["main.lua"], { PATH: folder }), /cannot run perf.*linux-perf/);
});

test("a perf that may not record gets the setting to change, and leaves nothing", { skip }, (t) => {
  const { folder, linuxPerf } = setUp(t);
  assertOneLineError(linuxPerf(["main.lua"]), /not allowed.*sysctl kernel\.perf_event_paranoid/);
  assert.deepEqual(readdirSync(folder).sort(), ["bin", "main.lua"]);
});

test("an output that cannot be written, or not safely, is refused", { skip }, (t) => {
  const { folder, linuxPerf } = setUp(t);
  symlinkSync("bin", join(folder, "linked.jit"));
  mkdirSync(join(folder, "open.jit"));
  chmodSync(join(folder, "open.jit"), 0o777);

  assertOneLineError(linuxPerf(["-o", "absent/x", "main.lua"]), /cannot write absent\/x: no such/);
  assertOneLineError(linuxPerf(["-o", "/dev/null", "main.lua"]), /not a regular file/);
  assertOneLineError(linuxPerf(["-o", "linked", "main.lua"]), /not a folder of yours alone/);
  assertOneLineError(linuxPerf(["-o", "open", "main.lua"]), /not a folder of yours alone/);
});
