// Installs the tarball of `npm pack` outside the checkout, and uses it with no tool but node.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { projectRoot } from "../support/locations.js";
import { skipWithoutAddon } from "../listeners/support/tools.js";
import { installedApp } from "./support/install.js";

const BUSY_LUA = `
local function spin()
  local deadline = os.clock() + 0.05
  while os.clock() < deadline do end
end
spin()
print("spun")
`;

const BUSY_JAVASCRIPT = `
function spin() {
  for (const deadline = performance.now() + 50; performance.now() < deadline; );
}
spin();
console.log("spun");
`;

const QUICKJS_CONSUMER = `
import { createQuickJS } from "samplepoint/quickjs";
const plain = await createQuickJS();
const perf = await createQuickJS({ perf: true });
const session = perf.profiler.start();
const answers = [plain.run("6 * 7"), await perf.run("Promise.resolve('later')")];
const magic = new TextDecoder().decode(session.stop().subarray(0, 8));
console.log(JSON.stringify([...answers, magic]));
`;

const JAVASCRIPT_CONSUMER = `
import { createLua } from "samplepoint/lua";
const plain = await createLua();
const perf = await createLua({ perf: true });
const session = perf.profiler.start();
const answers = [plain.run("return 6 * 7"), perf.run("return _VERSION")];
const magic = new TextDecoder().decode(session.stop().subarray(0, 8));
console.log(JSON.stringify([...answers, magic]));
`;

const TYPESCRIPT_CONSUMER = `
import { createLua } from "samplepoint/lua";
const lua = await createLua({ perf: true });
lua.setGlobal("draw", (x: number, y: number) => x + y);
lua.run("function update() end", { name: "game.lua" });
const session = lua.profiler.start({ intervalMs: 1 });
lua.call("update", 0.016);
export const trace: Uint8Array = session.stop();
// @ts-expect-error: passes only if the types are more than "any"
lua.profiler.start({ intervalMs: "often" });

import { createQuickJS, QuickJSError } from "samplepoint/quickjs";
const quickjs = await createQuickJS({ modules: { math: { half: (x: number) => x / 2 } } });
quickjs.setGlobal("draw", (x, y) => x + y);
export const traceback: string = new QuickJSError("text").traceback;
// @ts-expect-error: it has no jiterpreter
await createQuickJS({ jit: false });
`;

const { app, run } = installedApp();
const installed = join(app, "node_modules", "samplepoint");
const command = join(app, "node_modules", ".bin", "samplepoint");

function runNode(...args) {
  return run(process.execPath, args, { env: { PATH: app } });
}

test("the package holds the wasm and the licences, and no test modules or set-up code", () => {
  const builds = ["", "-perf", "-command", "-command-perf"];
  const modules = builds.flatMap((build) => [`lua${build}`, `quickjs${build}`]);
  const shipped = [
    ...modules.map((name) => `dist/wasm/${name}.wasm`),
    "CHANGELOG.md",
    "LICENSE",
    "THIRD-PARTY-NOTICES.md",
  ];
  const isInstalled = (path) => existsSync(join(installed, path));

  assert.deepEqual(shipped.filter(isInstalled), shipped);
  assert.deepEqual(["dist/test-wasm", "tools", "js", "tests"].filter(isInstalled), []);
});

for (const [script, source] of [
  ["busy.lua", BUSY_LUA],
  ["busy.js", BUSY_JAVASCRIPT],
]) {
  test(`the installed command profiles ${script} and reports on it`, () => {
    writeFileSync(join(app, script), source);

    assert.match(run(command, ["--help"]), /report/);
    assert.equal(runNode(command, "run", script), "spun\n");
    const { functions } = JSON.parse(runNode(command, "report", "busy.nettrace", "--json"));
    assert.ok(functions.some(({ name }) => name === `spin (${script}:2)`));
  });
}

test("the installed command has the viewer's page and the pprof library", () => {
  writeFileSync(join(app, "export.lua"), BUSY_LUA);
  runNode(command, "run", "export.lua");

  assert.match(runNode(command, "convert", "export.nettrace", "--format", "html"), /export\.lua/);
  runNode(command, "convert", "export.nettrace", "--format", "pprof", "-o", "export.pb.gz");
  assert.ok(gunzipSync(readFileSync(join(app, "export.pb.gz"))).includes("spin"));
});

test(
  "the listeners' addon is built at its first use, and once",
  { skip: skipWithoutAddon() },
  () => {
    writeFileSync(join(app, "heard.lua"), BUSY_LUA);
    const args = [command, "run", "--jit-threshold", "0", "--listeners", "jitdump", "heard.lua"];
    const SAMPLEPOINT_CACHE = join(app, "cache");
    const listen = (PATH) => {
      const options = { cwd: app, encoding: "utf8", env: { PATH, SAMPLEPOINT_CACHE } };
      const { pid, stderr } = spawnSync(process.execPath, args, options);
      assert.ok(readFileSync(join(app, `jit-${pid}.dump`)).includes("spin (heard.lua:2)"));
      return stderr;
    };

    assert.match(listen(process.env.PATH), /building the listeners' addon/);
    assert.doesNotMatch(listen(app), /addon/);
    const isNative = (file) => /\.(node|o)$|binding\.gyp$/.test(file);
    assert.deepEqual(readdirSync(installed, { recursive: true }).filter(isNative), []);
  },
);

test("samplepoint/quickjs loads both builds", () => {
  writeFileSync(join(app, "quickjs.js"), QUICKJS_CONSUMER);
  assert.deepEqual(JSON.parse(runNode("quickjs.js")), [42, "later", "Nettrace"]);
});

test("samplepoint/lua loads both builds", () => {
  writeFileSync(join(app, "main.js"), JAVASCRIPT_CONSUMER);
  assert.deepEqual(JSON.parse(runNode("main.js")), [42, "Lua 5.4", "Nettrace"]);
});

test("a strict TypeScript program checks against the shipped types", () => {
  writeFileSync(join(app, "typed.ts"), TYPESCRIPT_CONSUMER);
  const tsc = join(projectRoot, "node_modules", ".bin", "tsc");
  const options = ["--noEmit", "--strict", "--target", "es2022", "--module", "nodenext"];
  assert.equal(runNode(tsc, ...options, "typed.ts"), "");
});
