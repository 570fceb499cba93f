// Run with `node --test examples/testing/inventory.test.js`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createLua } from "samplepoint/lua";
import { readTrace } from "samplepoint/trace";

const lua = await createLua({ perf: true });
lua.run(readFileSync(new URL("inventory.lua", import.meta.url), "utf8"), { name: "inventory.lua" });
lua.call("stock", 5000);

function tracePricing(options) {
  const session = lua.profiler.start(options);
  lua.call("price_orders", 100_000);
  return readTrace(session.stop());
}

// A share holds on any machine, as a time in milliseconds would not.
test("pricing spends its time on the text of the orders", () => {
  const { totalShare } = tracePricing({ intervalMs: 0.2 }).function("describe");

  assert.ok(totalShare > 0.5, `describe took only ${totalShare} of the time`);
});

test("an order allocates under 200 bytes", () => {
  const { totalBytes } = tracePricing({ allocations: true }).allocations().function("price_orders");

  assert.ok(totalBytes / 100_000 < 200, `${totalBytes} bytes were allocated`);
});
