import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../../../support/cli.js";

const SUM = `local function sum(n)
  local total = 0
  for i = 1, n do
    total = total + i
  end
  return total
end
`;

/** More sites than one event holds: one on each line. */
const LONG_LINES = 450;
const LONG = `local function long(x)\n${"x = x * 3\n".repeat(LONG_LINES)}return x end\n`;

const SAVE_MODULES = `
  const { writeFileSync } = require("node:fs");
  const { Module } = WebAssembly;
  let count = 0;
  WebAssembly.Module = function (bytes) {
    writeFileSync("lua-" + ++count + ".wasm", bytes);
    return new Module(bytes);
  };
`;

/** The functions in the dump of `source`, each with the real bytes of its module. */
function dumpOf(t, source, threshold = 0) {
  const { run, read } = project(t, { "main.lua": source, "save.cjs": SAVE_MODULES });
  const options = ["--jit-threshold", String(threshold), "--dump-precise-debug-info", "info.json"];
  const { status, stderr } = run([...options, "main.lua"], {
    nodeOptions: ["--require", "./save.cjs"],
  });
  assert.equal(status, 0, stderr);
  const { functions } = JSON.parse(read("info.json"));
  return functions.map((code) => ({ ...code, bytes: read(`${code.module}.wasm`) }));
}

function named(functions, name) {
  return functions.find(({ inlineTree }) => inlineTree[0].name === name);
}

/** Asks the engine's own decoder, which calls 0xff a bad opcode only where it expects an opcode. */
function complaintAt({ bytes, bodyOffset }, wasmOffset) {
  const damaged = Uint8Array.from(bytes);
  damaged[bodyOffset + wasmOffset] = 0xff;
  try {
    new WebAssembly.Module(damaged);
    return "";
  } catch (error) {
    return error.message;
  }
}

function startsInstruction(code, wasmOffset) {
  const complaint = complaintAt(code, wasmOffset);
  return (
    complaint.includes(`function #${code.functionIndex}:`) &&
    complaint.endsWith(`opcode 0xff @+${code.bodyOffset + wasmOffset}`)
  );
}

test("every site is an instruction boundary in its own function of the real module", (t) => {
  const batch = "for _ = 1, 12 do long(1) end; for _ = 1, 30 do sum(1) end; sum(100)";
  const functions = dumpOf(t, `${SUM}${LONG}${batch}`, 10);
  assert.ok(new Set(functions.map(({ module }) => module)).size < functions.length);
  assert.ok(named(functions, "long") && named(functions, "sum"));

  for (const code of functions) {
    for (const { wasmOffset } of code.sites) {
      assert.ok(startsInstruction(code, wasmOffset), complaintAt(code, wasmOffset));
    }
  }
  const sum = named(functions, "sum");
  assert.ok(!startsInstruction(sum, sum.sites[0].wasmOffset + 1), "an operand passes the check");
});

test("a body's size reaches exactly to its last instruction", (t) => {
  const sum = named(dumpOf(t, `${SUM}sum(3)`), "sum");
  const END = 0x0b;
  assert.equal(sum.bytes[sum.bodyOffset + sum.bodySize - 1], END);
  assert.ok(startsInstruction(sum, sum.bodySize - 1));
  assert.ok(!startsInstruction(sum, sum.bodySize));
});

test("sites have the offsets and lines that luac lists", (t) => {
  const { inlineTree, sites } = named(dumpOf(t, `${SUM}sum(3)`), "sum");

  const [{ schema }] = inlineTree;
  assert.match(schema, /^[0-9a-f]{16}$/);
  assert.deepEqual(inlineTree, [
    { name: "sum", chunk: "main.lua", definedLine: 1, definedColumn: 7, schema, parent: null },
  ]);
  // 6 is the MMBIN that belongs to the addition, and nothing reaches the closing return.
  assert.deepEqual(
    sites.map(({ bytecodeOffset }) => bytecodeOffset),
    [0, 1, 2, 3, 4, 5, 7, 8],
  );
  assert.deepEqual(
    sites.map(({ line }) => line),
    [2, 3, 3, 3, 3, 4, 3, 6],
  );
  assert.ok(sites.every(({ site, node, bytecodeOffset }) => node === 0 && site === bytecodeOffset));
});

test("the sites of a long function continue from one event to the next", (t) => {
  const { sites } = named(dumpOf(t, `${LONG}long(1)`), "long");

  assert.deepEqual(
    sites.slice(0, LONG_LINES).map(({ bytecodeOffset, line }) => [bytecodeOffset, line]),
    Array.from({ length: LONG_LINES }, (_, index) => [2 * index, index + 2]),
  );
  assert.ok(sites.slice(1).every(({ wasmOffset }, index) => wasmOffset > sites[index].wasmOffset));
});

test("stripped code has line 0", (t) => {
  const source = "load(string.dump(function(x) return x + 1 end, true))(1)";
  const { sites } = dumpOf(t, source).at(-1);
  assert.deepEqual([...new Set(sites.map(({ line }) => line))], [0]);
});

test("the name section names the module and its Lua functions", (t) => {
  const sum = named(dumpOf(t, `${SUM}sum(3)`), "sum");
  const [section] = WebAssembly.Module.customSections(new WebAssembly.Module(sum.bytes), "name");

  assert.ok(Buffer.from(section).includes(sum.module));
  assert.match(complaintAt(sum, sum.sites[0].wasmOffset), /function #\d+:"sum \(main\.lua:1\)"/);
});

test("node --cpu-prof shows Lua names, even in the plain build", (t) => {
  const source = `${SUM}local stop = os.clock() + 0.3; repeat sum(100000) until os.clock() > stop`;
  const { run, read } = project(t, { "main.lua": source });
  run(["--no-perf", "main.lua"], { nodeOptions: ["--cpu-prof", "--cpu-prof-name=cpu.json"] });

  const names = JSON.parse(read("cpu.json")).nodes.map(({ callFrame }) => callFrame.functionName);
  assert.ok(
    names.some((name) => name.endsWith("sum (main.lua:1)")),
    names.join(", "),
  );
});
