import assert from "node:assert/strict";
import { profileOf } from "../../support/profile.js";

/** Waits for what pages/main.js makes of pages/scenario.js, and checks it. */
export async function assertPageRanScenario(page) {
  const outcome = await page.waitForFunction(() => globalThis.outcome);
  assertScenarioOutcome(await outcome.jsonValue());
}

export function assertScenarioOutcome({ error, greeting, trace }) {
  assert.equal(error, undefined);
  assert.deepEqual(greeting, { text: "héllo, browser", length: 7 });

  const { stacks, truncated, lostEvents } = profileOf(Uint8Array.from(trace));
  assert.ok(stacks.has("update (game.lua:5);wait"), [...stacks.keys()].join("\n"));
  assert.equal(truncated, false);
  assert.equal(lostEvents, 0);
}
