// The pools that hold Lua's small blocks, as a C host meets them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadApp } from "./support/app.js";
import { buildAppInTree } from "./support/builds.js";

const MIB = 1 << 20;
const folder = await buildAppInTree("plain");

const FILL = "kept = {} for n = 1, 5000 do kept[n] = { n, name = 'item' .. n } end";
const CHANGE = `
  local sum = 0
  for n, item in ipairs(kept) do
    item[2], item.more = n, n
    sum = sum + item[1] + item[2] + item.more + #item.name
    kept[n] = n % 2 == 0 and item
  end
  collectgarbage()
  return sum`;

test("an allocator that is set before any script sees every block", async () => {
  const { module, run } = await loadApp(folder);
  module._app_count_memory(0);
  run(FILL);
  assert.ok(module._app_counted_bytes() > 5000 * 64);
  module._app_close(0);
  assert.equal(module._app_counted_bytes(), 0);
});

test("one that is set later is never handed a block of the pools", async () => {
  const { module, run } = await loadApp(folder);
  run(FILL, { state: 0 });
  run(FILL, { state: 1 });
  module._app_count_memory(0);
  assert.equal(run(CHANGE, { state: 0 }), "37546393");
  module._app_close(0);
  assert.equal(run(CHANGE, { state: 1 }), "37546393");
});

test("memory that blocks of one size have left serves any other size", async () => {
  const { module, run } = await loadApp(folder);
  const start = module._app_end_of_heap();
  for (const size of [100, 200, 300, 20_000, 150]) {
    const fill = `kept = {} for n = 1, ${16 * MIB} // ${size} do kept[n] = ("x"):rep(${size}) end`;
    assert.equal(run(`${fill} kept = nil collectgarbage() return "done"`), "done");
  }
  const grown = module._app_end_of_heap() - start;
  assert.ok(grown > 16 * MIB && grown < 30 * MIB, `the heap grew by ${grown} bytes`);
});
