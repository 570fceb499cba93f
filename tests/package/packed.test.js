// Installs the tarball of `npm pack` outside the checkout, and uses it with no tool but node.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { projectRoot } from "../../js/setup/locations.js";

const BUSY_LUA = `
local function spin()
  local deadline = os.clock() + 0.05
  while os.clock() < deadline do end
end
spin()
print("spun")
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
`;

const app = mkdtempSync(join(tmpdir(), "samplepoint-package-"));
const installed = join(app, "node_modules", "samplepoint");

function run(program, args, options) {
  const result = spawnSync(program, args, { cwd: app, encoding: "utf8", ...options });
  assert.equal(result.status, 0, `${program} failed:\n${result.stdout}${result.stderr}`);
  return result.stdout;
}

function runNode(...args) {
  return run(process.execPath, args, { env: { PATH: app } });
}

before(() => {
  // npm test has just built dist/, and other tests are reading it.
  run("npm", ["pack", "--ignore-scripts", "--pack-destination", app], { cwd: projectRoot });
  const [tarball] = readdirSync(app);
  writeFileSync(join(app, "package.json"), JSON.stringify({ private: true, type: "module" }));
  run("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", `./${tarball}`]);
});

after(() => rmSync(app, { recursive: true, force: true }));

test("the package holds the wasm and the licences, and no test modules or set-up code", () => {
  const modules = ["lua", "lua-perf", "lua-command", "lua-command-perf"];
  const shipped = [
    ...modules.map((name) => `dist/wasm/${name}.wasm`),
    "LICENSE",
    "THIRD-PARTY-NOTICES.md",
  ];
  const isInstalled = (path) => existsSync(join(installed, path));

  assert.deepEqual(shipped.filter(isInstalled), shipped);
  assert.deepEqual(["dist/test-wasm", "dist/setup", "js", "tests"].filter(isInstalled), []);
});

test("the installed command profiles a script and reports on it", () => {
  const command = join(app, "node_modules", ".bin", "samplepoint");
  writeFileSync(join(app, "busy.lua"), BUSY_LUA);

  assert.match(run(command, ["--help"]), /report/);
  assert.equal(runNode(command, "run", "busy.lua"), "spun\n");
  const { functions } = JSON.parse(runNode(command, "report", "busy.nettrace", "--json"));
  assert.ok(functions.some(({ name }) => name === "spin (busy.lua:2)"));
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
