// Random Lua programs, with the profile that each should give.

import fc from "fast-check";

const ODD_CHARACTERS = [...'aZ9 ;:.()"\\\n\t\x1b\x7f\x9bé日🙂\ufeff'];

/** None of these can begin or complete a character, whatever stands beside it. */
const ODD_BYTES = [0x80, 0xbf, 0xc0, 0xf8, 0xff];

const namePieces = fc.constantFrom(
  ...ODD_CHARACTERS.map((text) => ({ bytes: [...Buffer.from(text)], text })),
  ...ODD_BYTES.map((byte) => ({ bytes: [byte], text: `\\x${byte.toString(16)}` })),
);

/** A function is a chunk name, blank lines before it, and steps: waits and calls. */
const { callTree } = fc.letrec((tie) => ({
  callTree: fc.record({
    chunk: fc.array(namePieces, { minLength: 1, maxLength: 12 }),
    blankLines: fc.nat(50),
    steps: fc.array(tie("step"), { minLength: 1, maxLength: 4 }),
  }),
  step: fc.oneof(
    { maxDepth: 4 },
    fc.record({ intervals: fc.integer({ min: 2, max: 400 }) }),
    tie("callTree"),
  ),
}));

const luaString = (bytes) => `"${bytes.map((byte) => `\\${byte}`).join("")}"`;

/**
 * `source` defines each function in a chunk of its own and calls the first. `waits` has an entry
 * for each call of `spend`: its time, and its path of [frame name, line] from the root.
 */
function compile(root, intervalMs) {
  const loads = [];
  const waits = [];

  function define({ chunk, blankLines, steps }, callerPath) {
    const index = loads.push(undefined);
    const definedLine = blankLines + 1;
    const frame = `f${index} (${chunk.map(({ text }) => text).join("")}:${definedLine})`;
    const statements = steps.map((step, stepIndex) => {
      const path = [...callerPath, [frame, definedLine + 1 + stepIndex]];
      if ("steps" in step) {
        return `${define(step, path)}()`;
      }
      const ms = step.intervals * intervalMs;
      waits.push({ path: [...path, ["spend", 0]], ms });
      return `spend(${ms})`;
    });

    const text = `${"\n".repeat(blankLines)}function f${index}()\n${statements.join("\n")}\nend`;
    const name = [...Buffer.from("="), ...chunk.flatMap(({ bytes }) => bytes)];
    loads[index - 1] = `load(${JSON.stringify(text)}, ${luaString(name)})();`;
    return `f${index}`;
  }

  const entry = define(root, [["<main> (test.lua:0)", 2]]);
  return { source: `${loads.join(" ")}\n${entry}()`, waits, intervalMs };
}

export const programs = fc
  .tuple(callTree, fc.constantFrom(0.1, 0.5, 1, 4, 25))
  .map(([root, intervalMs]) => compile(root, intervalMs));
