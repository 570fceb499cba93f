import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { packColumn, unpackColumn } from "../../dist/base/number-columns.js";

test("any whole numbers come back, from a text that needs no escapes", () => {
  const number = fc.oneof(fc.constant(0), fc.integer(), fc.integer({ min: -1e15, max: 1e15 }));
  fc.assert(
    fc.property(fc.array(number, { size: "large" }), (numbers) => {
      const column = packColumn(numbers);
      assert.deepEqual([...unpackColumn(column, Float64Array)], numbers);
      assert.doesNotMatch(column.text, /[^!-~]|["<\\]/);
    }),
  );
});

test("a run of zeros takes no room", () => {
  assert.equal(packColumn(new Int32Array(500)).text.length, 3);
});
