// A line's true time is what the loop gains without it, on the clock that counts work.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { onWorkClockWithBell as openLua } from "../../bench/accuracy/lua.js";
import { onWorkClockWithBell as openQuickJS } from "../../bench/accuracy/quickjs.js";
import { recordWhatIsGained } from "./support/gained-time.js";

const HEAVY_LINE = 4;

/** Each has its heavy line between two of arithmetic, with no call or jump to tell them apart. */
const RUNTIMES = {
  Lua: {
    open: openLua,
    loop: (setup, heavy) => `function play(rounds) local x, got = 1 ${setup}
      for i = 1, rounds do
        x = (x + i) ~ 3 x = (x + i) ~ 5
        ${heavy}
        x = (x + i) ~ 7 x = (x + i) ~ 9
      end end`,
    work: {
      "the length of a list with room to spare": [
        "local list = { table.unpack({}, 1, 200) } for i = 1, 3 do list[i] = i end",
        "got = #list",
      ],
      "a float for a key": ["local set = { [0.5] = true }", "got = set[0.5]"],
      "two texts in order": ["local left, right = 'tile 1', 'tile 2'", "got = left < right"],
      "a metamethod": [
        "local object = setmetatable({}, { __newindex = function() end })",
        "object.size = i",
      ],
    },
  },
  QuickJS: {
    open: openQuickJS,
    loop: (setup, heavy) => `function play(rounds) { let x = 1, got; ${setup};
      for (let i = 0; i < rounds; i++) {
        x = (x + i) ^ 3; x = (x + i) ^ 5;
        ${heavy};
        x = (x + i) ^ 7; x = (x + i) ^ 9;
      } }`,
    work: {
      "an object that replaces another": ["", "got = {}"],
      "a negative index": ["const grid = {}", "grid[-5] = i"],
      "a text as a number": ["const text = '12.5'", "got = +text"],
      "a getter": ["const object = { get size() { return 1; } }", "got = object.size"],
    },
  },
};

for (const [runtime, { open, loop, work }] of Object.entries(RUNTIMES)) {
  describe(`with a bell, ${runtime} gives a line its own time:`, () => {
    for (const [name, [setup, heavy]] of Object.entries(work)) {
      test(name, async () => {
        const { profile, gained } = await recordWhatIsGained(
          open,
          loop(setup, ""),
          loop(setup, heavy),
        );
        const row = profile.lines.find(({ line, caller }) => line === HEAVY_LINE && !caller);
        const reported = (100 * row.totalMs) / profile.durationMs;
        assert.ok(Math.abs(reported - gained) < 4, `${reported} is not ${gained}`);
      });
    }
  });
}
