// `npm start` leaves a dist/ that lacks most modules.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writeUnbuiltGlue } from "../../tools/build.js";
import { distFolder, projectRoot } from "../../tools/locations.js";
import { sandbox } from "./sandbox.js";

function nodeWithoutModules(t) {
  const { folder } = sandbox(t);
  const filter = (path) => !/\.(mjs|wasm)$/.test(path);
  cpSync(distFolder, join(folder, "dist"), { recursive: true, filter });
  writeUnbuiltGlue(join(folder, "dist"));
  cpSync(join(projectRoot, "package.json"), join(folder, "package.json"));
  symlinkSync(join(projectRoot, "node_modules"), join(folder, "node_modules"));
  writeFileSync(join(folder, "empty.lua"), "");
  writeFileSync(join(folder, "empty.js"), "");
  return (...args) => spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
}

test("a command whose module is not built says how to build it, on one line", (t) => {
  const node = nodeWithoutModules(t);
  for (const script of ["empty.lua", "empty.js"]) {
    const { status, stderr } = node("dist/cli/main.js", "run", script);
    assert.match(stderr, /^samplepoint: .* has not been built: run "npm run build"\n$/);
    assert.equal(status, 2);
  }
});

test("the API says how to build a module that is not built", (t) => {
  const node = nodeWithoutModules(t);
  for (const [entry, create] of [
    ["lua", "createLua"],
    ["quickjs", "createQuickJS"],
  ]) {
    const code = `import { ${create} } from "samplepoint/${entry}"; await ${create}();`;
    const { stderr } = node("--input-type=module", "--eval", code);
    assert.match(stderr, new RegExp(`${entry}\\.wasm has not been built: run "npm run build"`));
  }
});
