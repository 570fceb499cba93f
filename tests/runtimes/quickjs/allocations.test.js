import assert from "node:assert/strict";
import { test } from "node:test";
import { readEvents } from "../../../dist/trace/index.js";
import { profileEmbedded } from "./support/embedder.js";
import { createMarkingQuickJS, profileScript } from "./support/recorded.js";

/** The type that each allocates most of. All of it stays alive, so the heap's growth is the truth. */
const PROGRAMS = {
  // Each step to an object's shape is freed again unless some other object has it.
  Object:
    "let empty = {}, first = { list: 0 }, list; for (let i = 0; i < 5e4; i++) kept = list = { list, i };",
  Array: "kept = []; for (let i = 0; i < 3e5; i++) kept[i] = i;",
  string: "kept = []; for (let i = 0; i < 2e3; i++) kept[i] = String(i).repeat(400);",
  ArrayBuffer: "kept = []; for (let i = 0; i < 100; i++) kept[i] = new Uint8Array(4e4);",
  entry: "kept = new Map(); for (let i = 0; i < 1e5; i++) kept.set(i, i);",
};

function sumOf(stacks) {
  return stacks.reduce((sum, { bytes }) => sum + bytes, 0);
}

for (const [type, body] of Object.entries(PROGRAMS)) {
  test(`bytes are within 3% of QuickJS's own count, and mostly ${type}`, async () => {
    // The script's only way to report is the name of a function that it calls.
    const { allocations, functions } = await profileEmbedded(
      `function allocate() { ${body} }
       const before = heapBytes();
       allocate();
       const grew = "grew " + (heapBytes() - before);
       ({ [grew]() { paint(); } })[grew]();`,
      { allocationIntervalBytes: 16384 },
    );
    const truth = Number(/grew (\d+)/.exec([...functions.keys()].join())[1]);
    const stacks = allocations.stacks.filter(({ locations }) =>
      locations.some(({ frame }) => frame.functionName === "allocate"),
    );

    assert.ok(Math.abs(sumOf(stacks) / truth - 1) < 0.03, `${sumOf(stacks)} for ${truth}`);
    assert.ok(sumOf(stacks.filter((stack) => stack.type === type)) > truth / 2);
  });
}

test("an allocation has the line that made it", async () => {
  const source = "for (let i = 0; i < 1e4; i++) {\n ({});\n [];\n () => {};\n}";
  const { allocations } = await profileScript(source, { allocationIntervalBytes: 4096 });
  const lineOf = (wanted) => {
    const ofType = allocations.stacks.filter(({ type }) => type === wanted);
    return ofType.toSorted((a, b) => b.bytes - a.bytes)[0].locations.at(-1).line;
  };
  assert.deepEqual(["Object", "Array", "Function"].map(lineOf), [2, 3, 4]);
});

test("collecting cycles is an event", async () => {
  const quickjs = await createMarkingQuickJS();
  const session = quickjs.profiler.start({ allocations: true });
  quickjs.run("for (let i = 0; i < 1e4; i++) { const cycle = {}; cycle.self = cycle; }");

  const collections = [...readEvents(session.stop())].filter(({ name }) => name === "Collection");
  assert.ok(collections.length > 0);
  assert.ok(collections.every(({ fields }) => fields.Kind === "full" && fields.HeapBytes > 0));
});

test("an async function has its own promise, and each await its reaction", async () => {
  const { allocations } = await profileScript(
    `const never = new Promise(() => {});
     async function request() {
       await null;
       await never;
     }
     for (let i = 0; i < 1e4; i++) request();`,
    { allocationIntervalBytes: 4096 },
  );
  const shareOfLine = (wanted) =>
    sumOf(allocations.stacks.filter(({ locations }) => locations.at(-1).line === wanted)) /
    sumOf(allocations.stacks);
  const shares = [2, 3, 4].map(shareOfLine);
  assert.ok(
    shares.every((share) => share > 0.1),
    String(shares),
  );
  assert.ok(shares.reduce((sum, share) => sum + share) > 0.97, String(shares));
});

test("a generator function has the bytes of its generators", async () => {
  const { allocations } = await profileScript(
    "function* steps() {} async function* rows() {} for (let i = 0; i < 1e4; i++) steps(), rows();",
    { allocationIntervalBytes: 4096 },
  );
  const own = allocations.stacks.filter(({ locations }) =>
    ["steps", "rows"].includes(locations.at(-1).frame.functionName),
  );
  assert.ok(sumOf(own) > 0.97 * sumOf(allocations.stacks));
});
