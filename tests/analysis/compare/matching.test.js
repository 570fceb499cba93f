import assert from "node:assert/strict";
import { test } from "node:test";
import { compareProfiles } from "../../../dist/analysis/compare/comparison.js";
import { readProfile } from "../../../dist/trace/index.js";
import { traceOf } from "./support/runs.js";

const ANONYMOUS = "<anonymous>";

/** The earlier place of each later function, in the order given. */
function earlierPlaces(before, after) {
  const [earlier, later] = [before, after].map((functions) => readProfile(traceOf(functions)));
  const { functions } = compareProfiles(earlier, later, "total");
  return after.map(([name, chunk, line]) => {
    const { beforeName } = functions.find((row) => row.name === `${name} (${chunk}:${line})`);
    return beforeName && /\((.*)\)/.exec(beforeName)[1];
  });
}

const inGame = (...functions) => functions.map(([name, ...rest]) => [name, "g.lua", ...rest]);

const CASES = {
  "functions that changed places": [
    inGame(["a", 1, 5], ["b", 9, 5]),
    inGame(["b", 2, 5], ["a", 30, 5]),
    ["g.lua:9", "g.lua:1"],
  ],
  "anonymous functions that moved onto each other's lines": [
    inGame([ANONYMOUS, 10, 5], [ANONYMOUS, 20, 9], [ANONYMOUS, 30, 7]),
    inGame([ANONYMOUS, 20, 5], [ANONYMOUS, 30, 27], [ANONYMOUS, 40, 7]),
    ["g.lua:10", "g.lua:20", "g.lua:30"],
  ],
  "a new anonymous function before an old one, by what they call": [
    inGame([ANONYMOUS, 10, 9, "table.sort"]),
    inGame([ANONYMOUS, 11, 9, "math.sin"], [ANONYMOUS, 18, 9, "table.sort"]),
    [null, "g.lua:10"],
  ],
  "namesakes, by how their neighbours moved": [
    inGame(["setup", 5, 5], ["helper", 10, 5]),
    inGame(["helper", 10, 5], ["setup", 45, 5], ["helper", 50, 5]),
    [null, "g.lua:5", "g.lua:10"],
  ],
  "a hot function among namesakes that are sampled only now and then": [
    inGame([ANONYMOUS, 10, 1], [ANONYMOUS, 20, 60]),
    inGame([ANONYMOUS, 20, 60], [ANONYMOUS, 30, 1]),
    ["g.lua:20", null],
  ],
  "files of one name in a folder that moved": [
    [
      ["new", "/ci/1/ui/init.lua", 1, 5],
      ["new", "/ci/1/net/init.lua", 1, 5],
    ],
    [
      ["new", "C:\\work\\net\\init.lua", 3, 5],
      ["new", "C:\\work\\ui\\init.lua", 3, 5],
    ],
    ["/ci/1/net/init.lua:1", "/ci/1/ui/init.lua:1"],
  ],
  "a renamed file, by its functions": [
    [["update", "v1.lua", 1, 5]],
    [["update", "v2.lua", 4, 5]],
    ["v1.lua:1"],
  ],
  "an edited chunk that is named by its text": [
    [["update", "[string 1a2b]", 1, 5]],
    [["update", "[string 9f8e]", 2, 5]],
    ["[string 1a2b]:1"],
  ],
  "no function with its namesake in another file": [
    inGame(["a", 1, 5], ["update", 9, 5]),
    [...inGame(["a", 1, 5]), ["update", "other.lua", 9, 5]],
    ["g.lua:1", null],
  ],
};

for (const [description, [before, after, expected]] of Object.entries(CASES)) {
  test(`a comparison matches ${description}`, () => {
    assert.deepEqual(earlierPlaces(before, after), expected);
  });
}
