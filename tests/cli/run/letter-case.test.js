import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../../support/cli.js";

for (const [script, source, printed] of [
  ["B.MJS", "console.log(this === undefined)", "true\n"],
  ["B.JS", "console.log(this === undefined)", "false\n"],
  ["B.LUA", "print(arg[0])", "B.LUA\n"],
]) {
  test(`${script} runs as it would in lower case`, (t) => {
    assert.equal(project(t, { [script]: source }).run([script]).stdout, printed);
  });
}
