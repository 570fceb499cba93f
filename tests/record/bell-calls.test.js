// A call is the caller's work until the frame is pushed, and a return the callee's until it is
// popped. The true time of each is what a loop gains when it has many values to write.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  compiledOnWorkClockWithBell,
  onWorkClockWithBell as openLua,
} from "../../bench/accuracy/lua.js";
import { onWorkClockWithBell as openQuickJS } from "../../bench/accuracy/quickjs.js";
import { recordWhatIsGained } from "./support/gained-time.js";

const namesOf = (count) => Array.from({ length: count }, (_, index) => `v${index}`).join(", ");

async function sharesOf(name, open, programWith) {
  const { profile, gained } = await recordWhatIsGained(open, programWith(2), programWith(190));
  assert.ok(gained > 50, `the values take only ${gained}%`);
  return { gained, self: (100 * profile.functions.get(name).selfMs) / profile.durationMs };
}

const TIERS = { interpreted: openLua, compiled: compiledOnWorkClockWithBell };

/** Functions of any arguments are not inlined, so compiled ones return through a helper. */
const RETURNS = {
  "its arguments": "...",
  "a builtin's results": "select(1, ...)",
};

/** Each calls `roomy`, and Lua fills in the arguments that it was not given. */
const CALLS = {
  "a metamethod": "local size = indexed.size",
  "an iterator": "for _ in roomy do end",
  "a callable table": "callable()",
};

describe("with a bell,", () => {
  for (const [tier, open] of Object.entries(TIERS)) {
    for (const [what, results] of Object.entries(RETURNS)) {
      test(`${tier} Lua that returns ${what} is charged for moving them, and they stay whole`, async () => {
        const { gained, self } = await sharesOf(
          "echo (t:1)",
          open,
          (count) => `local function echo(...) return ${results} end
            function play(rounds)
              for round = 1, rounds do
                local first, second, ${namesOf(count)} = echo(round, "text")
                if first ~= round or second ~= "text" or v0 or v${count - 1} then error("changed") end
              end
            end
            play(1e4)`,
        );
        assert.ok(self > gained - 2, `${self} leaves out some of ${gained}`);
      });
    }

    for (const [what, call] of Object.entries(CALLS)) {
      test(`${tier} Lua that calls ${what} is charged for filling its frame`, async () => {
        const { gained, self } = await sharesOf(
          "play (t:4)",
          open,
          (count) => `local function roomy(${namesOf(count)}) end
            local indexed = setmetatable({}, { __index = roomy })
            local callable = setmetatable({}, { __call = roomy })
            function play(rounds) for _ = 1, rounds do ${call} end end
            play(1e4)`,
        );
        assert.ok(self > gained - 2, `${self} leaves out some of ${gained}`);
      });
    }
  }

  test("a JavaScript caller is charged for filling a frame, and the callee for emptying it", async () => {
    const { gained, self } = await sharesOf(
      "play (t:2)",
      openQuickJS,
      (count) => `function roomy(${namesOf(count)}) {}
        function play(rounds) { for (let i = 0; i < rounds; i++) roomy(); }`,
    );
    assert.ok(
      self > gained / 3 && self < (2 * gained) / 3,
      `${self} is not about half of ${gained}`,
    );
  });
});
