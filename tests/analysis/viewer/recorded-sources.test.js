// The engines' hashes, against the files that the page is made from.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DEFINE_BUSY, project } from "../../support/cli.js";
import { CLI } from "../../trace/support/command.js";

const TICKING_CLOCK = "let now = 0; performance.now = () => (now += 0.01);";

const SCRIPTS = {
  "B.LUA": `#!/usr/bin/env lua\n${DEFINE_BUSY}busy() -- THE TEXT\n`,
  "B.MJS": "const stop = performance.now() + 30;\nwhile (performance.now() < stop); // THE TEXT\n",
};

for (const [script, source] of Object.entries(SCRIPTS)) {
  test(`the page holds ${script} in any checkout, until it is edited`, (t) => {
    const { run, folder } = project(t, { [script]: source, "clock.cjs": TICKING_CLOCK });
    assert.equal(run([script], { nodeOptions: ["--require", "./clock.cjs"] }).status, 0);
    const convertBeside = (text) => {
      writeFileSync(join(folder, script), text);
      const args = [CLI, "convert", "B.nettrace", "--format", "html", "--sources"];
      const { stdout, stderr } = spawnSync(process.execPath, args, {
        cwd: folder,
        encoding: "utf8",
      });
      return [stdout.includes("THE TEXT"), /unchecked|changed/.exec(stderr)?.[0]];
    };

    assert.deepEqual(convertBeside(source), [true, undefined]);
    assert.deepEqual(convertBeside(`\ufeff${source.replaceAll("\n", "\r\n")}`), [true, undefined]);
    assert.deepEqual(convertBeside(`\n${source}`), [false, "changed"]);
  });
}
