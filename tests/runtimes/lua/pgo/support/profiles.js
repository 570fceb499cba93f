export const SCHEMA = "0123456789abcdef";
export const OTHER_SCHEMA = "fedcba9876543210";

/** `if x then A else B end`, which went `taken` times to B and `onward` times to A. */
export function diamond(taken, onward, fields = {}) {
  const entries = taken + onward;
  const { definedLine = 10 } = fields;
  return {
    name: "choose",
    chunk: "src/game.lua",
    definedLine,
    schema: SCHEMA,
    instructions: 8,
    entries,
    blocks: [entries, onward, taken, entries].map((count, index) => ({
      offset: 2 * index,
      line: definedLine + 1 + index,
      count,
    })),
    edges: [
      { from: 0, to: 2, count: taken },
      { from: 0, to: 1, count: onward },
      { from: 1, to: 3, count: onward },
      { from: 2, to: 3, count: taken },
    ],
    operands: [],
    calls: [],
    ...fields,
  };
}

export function profileOf(...functions) {
  return { source: "instrumented", functions };
}

/** A function that has every optional part. */
export const FULL_FUNCTION = diamond(3, 5_000_000_000, {
  name: "Héro:move",
  operands: [
    { offset: 2, operand: 0, counts: { integer: 4, float: 1 } },
    { offset: 2, operand: 1, counts: { "short string": 5 } },
  ],
  calls: [{ offset: 4, targets: [{ name: "math.floor", count: 2 }], others: 1 }],
  hints: { version: 1, words: [0, 7, 0xffff_ffff] },
});
