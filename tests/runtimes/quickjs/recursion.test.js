import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createQuickJS } from "../../../dist/quickjs/index.js";
import { inChromium, openPage } from "../../browser/support/chromium.js";
import { inFirefox, openInFirefox } from "../../browser/support/firefox.js";
import { serveForReport, unbundledFiles } from "../../browser/support/site.js";
import { leastDepth } from "./support/depth.js";

const PAGE = `<!doctype html><script type="module">
  import { createQuickJS } from "/dist/quickjs/index.js";
  import { leastDepth } from "/depth.js";
  const depth = await leastDepth(createQuickJS).catch(String);
  await fetch("/report", { method: "POST", body: JSON.stringify(depth) });
</script>`;

function servePage(t) {
  const script = readFileSync(new URL("support/depth.js", import.meta.url));
  return serveForReport(t, unbundledFiles().set("/depth.html", PAGE).set("/depth.js", script));
}

function assertDeep(t, depth) {
  t.diagnostic(`${depth} calls fit`);
  assert.ok(depth >= 1500, `only ${depth} calls fit`);
}

test("1,500 calls always fit in Node", async (t) => {
  assertDeep(t, await leastDepth(createQuickJS));
});

test("1,500 calls always fit in Chromium", inChromium, async (t) => {
  const { origin, report } = await servePage(t);
  await openPage(t, `${origin}/depth.html`);
  assertDeep(t, await report);
});

test("1,500 calls always fit in Firefox", inFirefox, async (t) => {
  const { origin, report } = await servePage(t);
  assertDeep(t, await Promise.race([report, openInFirefox(t, `${origin}/depth.html`)]));
});
