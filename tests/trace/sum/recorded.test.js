import assert from "node:assert/strict";
import { test } from "node:test";
import { transform } from "esbuild";
import { readTrace } from "../../../dist/query/node.js";
import { CompilationLog, JitTally, readProfile } from "../../../dist/trace/index.js";
import { recordScript } from "../maps/support/shop.js";
import { TraceBuilder } from "../support/trace-builder.js";

async function build(source) {
  const options = { minify: true, format: "iife", sourcemap: true, sourcefile: "shop.js" };
  const { code, map } = await transform(source, options);
  return { map, trace: await recordScript(code, "bundle.js") };
}

test("each build in a sum is read by its own source map", async () => {
  const tax = "function tax() {\n  spend(7);\n}\n";
  const fee = "function fee(count) {\n  if (count) spend(count);\n  spend(5);\n}\n";
  const older = await build(`${tax}tax();`);
  const newer = await build(`${fee}${tax}tax(); fee();`);
  const sum = readTrace([older.trace, newer.trace, older.trace, newer.trace, older.trace], {
    sourceMaps: [newer.map, older.map],
  });
  const totalOf = (name) => Math.round(sum.function(name).totalMs);
  assert.deepEqual(["tax (shop.js:1)", "tax (shop.js:5)", "fee"].map(totalOf), [21, 14, 10]);
  assert.deepEqual(sum.warnings, []);
});

test("code that many traces compiled is one row, and a recording's guards count once", () => {
  const code = { codeId: 1, name: "update", chunk: "game.lua", definedLine: 1, definedColumn: 0 };
  const tally = new JitTally();
  for (const [startTicks, atMs, count] of [
    [1n, 10, 4],
    [1n, 20, 16],
    [2n, 10, 2],
  ]) {
    const log = new CompilationLog();
    log.compiled.set(1, { ...code, trigger: "calls" });
    log.failedGuards.set("a guard", { codeId: 1, node: 0, line: 2, guard: "integer", count });
    tally.add(log, readProfile(new TraceBuilder({ startTicks }).sample([], { atMs }).finish()));
  }
  assert.equal(tally.compiled.size, 1);
  assert.deepEqual([...tally.failedGuards().values()], [18]);
});
