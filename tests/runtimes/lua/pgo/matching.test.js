import assert from "node:assert/strict";
import { test } from "node:test";
import { FunctionIndex, pairFunctions } from "../../../../dist/runtimes/lua/pgo/matching.js";
import { diamond, OTHER_SCHEMA } from "./support/profiles.js";

const at = (chunk, definedLine, fields) => diamond(1, 1, { chunk, definedLine, ...fields });
const edited = (chunk, definedLine) => at(chunk, definedLine, { schema: OTHER_SCHEMA });
const SHIFTED = { hasFileShifted: true };

test("a function is found by name and schema, wherever it has moved", () => {
  const record = at("src/game.lua", 10);
  const index = new FunctionIndex([record]);
  assert.equal(index.find(at("bundle", 900)), record);
  assert.equal(index.find(edited("src/game.lua", 10)), undefined);
  assert.equal(index.find(at("src/game.lua", 10, { name: "other" })), undefined);
});

test("among twins the same chunk wins, then the same file name, then the nearest line", () => {
  const records = [at("a/x.lua", 50), at("a/x.lua", 10), at("b/x.lua", 90), at("y.lua", 70)];
  const index = new FunctionIndex([...records, edited("a/x.lua", 90)]);
  assert.equal(index.find(at("a/x.lua", 90)), records[0]);
  assert.equal(index.find(at("a/x.lua", 1)), records[1]);
  assert.equal(index.find(at("c\\x.lua", 75)), records[2]);
  assert.equal(index.find(at("z.lua", 75)), records[3]);
});

test("in a file that has shifted, an edited function outdates the nearest namesake", () => {
  const records = [at("a/x.lua", 10), at("a/x.lua", 50), at("b/x.lua", 45), at("y.lua", 44)];
  const index = new FunctionIndex(records);
  assert.equal(index.outdatedBy(edited("a/x.lua", 44), SHIFTED), records[1]);
  assert.equal(index.outdatedBy(edited("x.lua", 44), SHIFTED), records[2]);
  assert.equal(index.outdatedBy(edited("z.lua", 44), SHIFTED), undefined);
  assert.equal(index.outdatedBy(at("a/x.lua", 44), SHIFTED), undefined);
});

test("otherwise it outdates a record on another line only if its name is unique", () => {
  const records = [at("x.lua", 10), at("x.lua", 50), at("y.lua", 44), at("y.min.lua", 1)];
  const index = new FunctionIndex([...records, at("y.min.lua", 1, { schema: "0".repeat(16) })]);
  assert.equal(index.outdatedBy(edited("x.lua", 50)), records[1]);
  assert.equal(index.outdatedBy(edited("x.lua", 51)), undefined);
  assert.equal(index.outdatedBy(edited("y.lua", 90)), records[2]);
  assert.equal(index.outdatedBy(edited("y.min.lua", 1)), undefined);
});

test("one package's init.lua is not another's", () => {
  const record = at("lib/menu/init.lua", 10);
  const index = new FunctionIndex([record]);
  assert.equal(index.outdatedBy(edited("lib/sound/init.lua", 10)), undefined);
  assert.equal(index.outdatedBy(edited("menu\\init.lua", 10)), record);
});

test("nothing in a chunk that is named by its text is ever outdated", () => {
  const index = new FunctionIndex([at("[string 1a2b]", 1)]);
  assert.equal(index.outdatedBy(edited("[string 1a2b]", 5)), undefined);
  assert.equal(index.outdatedBy(edited("[string 3c4d]", 1)), undefined);
});

test("twins that moved together are paired in order, and none twice", () => {
  const left = [at("x.lua", 14), at("x.lua", 8), at("y.lua", 3)];
  const right = [at("x.lua", 3), at("x.lua", 9)];
  const pairs = pairFunctions(left, right);
  assert.deepEqual(
    left.map((each) => right.indexOf(pairs.get(each))),
    [1, 0, -1],
  );
});
