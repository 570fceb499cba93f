import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { project } from "../../support/cli.js";
import { assertOneLineError } from "../../trace/support/command.js";

const DUMP = "--dump-precise-debug-info";

const FILES = {
  "main.lua": "print('ran')",
  "main.nettrace": "an earlier trace",
  "app.js": "",
  "folder/file": "",
};

for (const [args, cause] of [
  [[], /missing required argument 'script'/],
  [["--intervall", "2", "main.lua"], /unknown option '--intervall' \(did you mean --interval/],
  [["--interval", "fast", "main.lua"], /--interval.*'fast'.*0\.01 to 60000/],
  [["--interval", "0", "main.lua"], /--interval.*'0'/],
  [["--callspec", "update", "main.lua"], /callspec "update".*F:name-glob/],
  [["lost/main.lua"], /cannot read lost\/main\.lua: no such file/],
  [["two\nlines.lua"], /cannot read two\\x0alines\.lua/i],
  [["folder"], /cannot read folder: it is a directory/],
  [["--jit-threshold", "5", "app.js"], /--jit-threshold is only for Lua/],
  [[DUMP, "info.json", "app.js"], /--dump-precise-debug-info is only for Lua/],
  [["-o", "app.js", "app.js"], /it is the script itself/],
  [["-o", "lost/out", "main.lua"], /cannot write lost\/out: no such file/],
  [["-o", "folder", "main.lua"], /cannot write folder: it is a directory/],
  [["-o", "./main.lua", "main.lua"], /it is the script itself/],
  [["-o", "-", "main.lua"], /cannot go to standard output/],
  [["--no-perf", DUMP, "info.json", "main.lua"], /needs the perf build/],
  [[DUMP, "lost/info.json", "main.lua"], /cannot write lost\/info\.json: no such file/],
  [[DUMP, "./main.lua", "main.lua"], /it is the script itself/],
  [[DUMP, "main.nettrace", "main.lua"], /it is also the trace/],
  [[DUMP, "new", "-o", "./new", "main.lua"], /it is also the trace/],
]) {
  test(`${JSON.stringify(args)} gets a one-line error and harms no file`, (t) => {
    const { run, read } = project(t, FILES);
    assertOneLineError(run(args), cause);
    for (const [path, content] of Object.entries(FILES)) {
      assert.equal(String(read(path)), content);
    }
  });
}

const skip = !existsSync("/dev/full") && "this system has no /dev/full";

test("a full disk is found before the script runs", { skip }, (t) => {
  assertOneLineError(project(t, FILES).run(["-o", "/dev/full", "main.lua"]), /no space left/);
  assertOneLineError(project(t, FILES).run([DUMP, "/dev/full", "main.lua"]), /no space left/);
});
