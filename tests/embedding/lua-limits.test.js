// <samplepoint/lua.h>, as tests/embedding/app uses it. Each `print` takes 10 ms.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { loadApp } from "./support/app.js";
import { buildAppInTree } from "./support/builds.js";

const [NONE, TIME, MEMORY] = [0, 1, 2];

for (const variant of ["plain", "perf"]) {
  const folder = await buildAppInTree(variant);

  async function loadLimited() {
    const { module, run } = await loadApp(folder);
    module._app_open_limited(0, 25, 1 << 20);
    const outcomeOf = (source, state = 0) => [
      run(source, { state }),
      module._app_passed_limit(state),
    ];
    return { module, outcomeOf };
  }

  describe(`in the ${variant} build`, () => {
    test("a call is stopped at a limit, and the next has all of it again", async () => {
      const { module, outcomeOf } = await loadLimited();
      assert.deepEqual(outcomeOf("while true do pcall(print) end"), [
        "the script passed its time limit",
        TIME,
      ]);
      assert.match(module.ccall("app_limit_traceback", "string", ["number"], [0]), /t\.lua:1: in/);
      assert.deepEqual(outcomeOf("pcall(string.rep, 'x', 1e7)"), ["not enough memory", MEMORY]);
      assert.deepEqual(outcomeOf("print() print() return type(io)"), ["nil", NONE]);
    });

    test("a state that a limited one calls is not stopped, but its time counts", async () => {
      const { outcomeOf } = await loadLimited();
      const other = "for round = 1, 5 do print(); rounds = round end";
      assert.equal(outcomeOf(`in_state(1, "@other.lua", "${other}") return "late"`)[1], TIME);
      assert.deepEqual(outcomeOf("return rounds", 1), ["5", NONE]);
    });

    test("all the finalizers of lua_close share one limit", async () => {
      const { module, run, wait } = await loadApp(folder);
      module._app_open_limited(0, 25, 0);
      run("kept = {} for n = 1, 100 do kept[n] = setmetatable({}, { __gc = print }) end");
      module._app_close(0);
      assert.equal(wait(0), 30);
    });
  });
}
