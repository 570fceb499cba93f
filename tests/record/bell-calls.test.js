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
  const { profile, gained } = await recordWhatIsGained(open, programWith(2), programWith(150));
  assert.ok(gained > 50, `the values take only ${gained}%`);
  return { gained, self: (100 * profile.functions.get(name).selfMs) / profile.durationMs };
}

const RETURNS = [
  ["an interpreted function", openLua, "a, b", "a, b"],
  ["an interpreted function of any arguments", openLua, "...", "..."],
  ["a compiled function of any arguments", compiledOnWorkClockWithBell, "...", "..."],
];

describe("with a bell,", () => {
  for (const [callee, open, parameters, results] of RETURNS) {
    test(`${callee} is charged for moving its results, which stay whole`, async () => {
      const { gained, self } = await sharesOf(
        "echo (t:1)",
        open,
        (count) => `local function echo(${parameters}) return ${results} end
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
