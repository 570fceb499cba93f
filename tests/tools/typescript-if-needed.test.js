import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { reachesTypeScript } from "../../tools/typescript-if-needed.js";
import { project } from "../support/cli.js";

test("a test gets tsx only if its imports lead to TypeScript", (t) => {
  const importing = (name) => `import { a } from ${JSON.stringify(`./${name}.js`)};`;
  const { folder } = project(t, {
    "circle.js": importing("back"),
    "back.js": importing("circle"),
    "far.js": importing("circle") + importing("near"),
    "near.js": importing("typed"),
    "typed.ts": "",
  });
  assert.equal(reachesTypeScript(join(folder, "circle.js")), false);
  assert.equal(reachesTypeScript(join(folder, "far.js")), true);
});
