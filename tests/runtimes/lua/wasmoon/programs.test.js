import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { projectRoot } from "../../../support/locations.js";
import { patiently, workshop } from "../../../support/background.js";

test("the example records its game, with its functions and callbacks", patiently, async (t) => {
  const { start, profile } = workshop(t);
  const game = start(process.execPath, join(projectRoot, "examples/wasmoon/main.js"));
  const { status, stderr } = await game.ended;
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });

  const { functions } = profile("swarm.nettrace");
  assert.ok(functions.has("nearest_to (swarm.lua:7)") && functions.has("screen.plot"));
});

test("a script has the program's standard input and output", () => {
  const program = `
    import { LuaFactory } from "samplepoint/wasmoon";
    const engine = await new LuaFactory().createEngine();
    await engine.doString("for line in io.lines() do print(#line) end");`;
  const options = { cwd: projectRoot, encoding: "utf8", input: `é\n${"x".repeat(3000)}` };
  const args = ["--input-type=module", "--eval", program];
  assert.equal(execFileSync(process.execPath, args, options), "2\n3000\n");
});
