// Each engine has its own reasons to collect, and must find one in the guest's growing heap.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inChromium, openPage } from "./support/chromium.js";
import { inFirefox, openInFirefox } from "./support/firefox.js";
import { serveForReport, unbundledFiles } from "./support/site.js";

function assertBounded({ error, highest }) {
  assert.equal(error, undefined);
  assert.ok(highest < 1000 * 2 ** 20, `${highest} bytes`);
}

test("Chromium frees the functions that a script passes in every frame", inChromium, async (t) => {
  const { origin, report } = await serveForReport(t, unbundledFiles());
  await openPage(t, `${origin}/closures.html`);
  assertBounded(await report);
});

test("so does Firefox", inFirefox, async (t) => {
  const { origin, report } = await serveForReport(t, unbundledFiles());
  assertBounded(await Promise.race([report, openInFirefox(t, `${origin}/closures.html`)]));
});
