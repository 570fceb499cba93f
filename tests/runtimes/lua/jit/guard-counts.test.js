import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua } from "../../../../dist/lua/index.js";
import { project } from "../../../support/cli.js";
import { createMarkingLua } from "../../../support/recorded-lua.js";
import { folderWithTrace, TRACE } from "../../../trace/support/command.js";

// The inlinee is the newer function, so it is freed first.
const FAILS_37_TIMES = `load([[
  local inlinee
  local object = { value = 1 }
  function caller() return inlinee(object) + 1 end
  inlinee = function(held) return held.value + 1 end
  for _ = 1, 1e5 do pcall(caller) end
  object.value = "1"
  for _ = 1, 37 do pcall(caller) end]])()`;

function assertExactCount(t, trace) {
  const { stdout, stderr } = folderWithTrace(t, trace).samplepoint(
    "report",
    TRACE,
    "--jit",
    "--json",
  );
  const ofInlinee = JSON.parse(stdout).jit.failedGuards.filter(({ line }) => line === 4);
  assert.deepEqual(
    ofInlinee.map(({ failures }) => failures),
    [37],
  );
  assert.doesNotMatch(stderr, /lost/);
}

async function openLua(t) {
  const lua = await createLua({ perf: true });
  t.after(() => lua.close());
  return lua;
}

test("a guard's count is exact when the program exits", (t) => {
  const { run, read } = project(t, { "t.lua": `${FAILS_37_TIMES} os.exit(0)` });
  run(["t.lua"]);
  assertExactCount(t, read("t.nettrace"));
});

for (const [when, ending] of [
  ["the session stops", ""],
  ["its function is collected", "caller = nil collectgarbage()"],
]) {
  test(`a guard's count is exact when ${when}`, async (t) => {
    const lua = await openLua(t);
    const session = lua.profiler.start();
    lua.run(`${FAILS_37_TIMES} ${ending}`);
    assertExactCount(t, session.stop());
  });
}

test("a guard's count is exact in a snapshot", async (t) => {
  const lua = await openLua(t);
  const ring = lua.profiler.start({ keepSeconds: 600 });
  lua.run(FAILS_37_TIMES);
  assertExactCount(t, ring.snapshot());
});

test("a sink that stops another session loses none of its own counts", async (t) => {
  const lua = await createMarkingLua();
  t.after(() => lua.close());
  const parts = [];
  let other;
  const session = lua.profiler.start({
    sink(part) {
      parts.push(part);
      other?.stop();
      other = undefined;
    },
  });
  lua.run(FAILS_37_TIMES);
  other = lua.profiler.start();
  lua.run("for _ = 1, 500 do mark() end");
  assert.equal(other, undefined);
  session.stop();
  assertExactCount(t, Buffer.concat(parts));
});
