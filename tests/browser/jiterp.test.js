import assert from "node:assert/strict";
import { test } from "node:test";
import { profileOf } from "../support/profile.js";
import { inChromium, openPage } from "./support/chromium.js";
import { inFirefox, openInFirefox } from "./support/firefox.js";
import { serveForReport, unbundledFiles } from "./support/site.js";

function assertOutcome({ error, plain, recorded, deep, manyChunks }) {
  assert.equal(error, undefined);

  for (const { result, moduleCount } of [plain, recorded]) {
    assert.equal(result, "196418 750000.0");
    assert.equal(moduleCount, 2);
  }
  const { functions, truncated } = profileOf(Uint8Array.from(recorded.trace));
  assert.ok(functions.has("fibonacci (hot.lua:1)"));
  assert.equal(truncated, false);

  assert.equal(deep.result.depth, 190000);
  assert.match(deep.result.calls, /stack overflow/);
  assert.match(deep.result.coroutines, /stack overflow/);
  assert.equal(deep.moduleCount, 4);

  assert.equal(manyChunks.result, 4501500);
  assert.equal(manyChunks.moduleCount, 3001);
}

test("Chromium compiles hot Lua and gets the right results", inChromium, async (t) => {
  const { origin, report } = await serveForReport(t, unbundledFiles());
  await openPage(t, `${origin}/jiterp.html`);
  assertOutcome(await report);
});

test("Firefox compiles hot Lua and gets the right results", inFirefox, async (t) => {
  const { origin, report } = await serveForReport(t, unbundledFiles());
  assertOutcome(await Promise.race([report, openInFirefox(t, `${origin}/jiterp.html`)]));
});
