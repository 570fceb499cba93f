import assert from "node:assert/strict";
import { test } from "node:test";
import { inChromium, openPage } from "./support/chromium.js";
import { assertPageRanScenario, assertScenarioOutcome } from "./support/scenario.js";
import { serve, unbundledFiles } from "./support/site.js";

const STRICT_POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'";

async function loadPerfBuild(t, files, wasmUrl) {
  const page = await openPage(t, `${await serve(t, files)}/blank.html`);
  return page.evaluate(async (wasmUrl) => {
    const { createLua } = await import("/dist/lua/index.js");
    return (await createLua({ perf: true, wasmUrl })).run("return _VERSION");
  }, wasmUrl);
}

test(
  "a page uses dist/ as it is, with no bundler and no special headers",
  inChromium,
  async (t) => {
    const page = await openPage(t, `${await serve(t, unbundledFiles())}/index.html`);
    await assertPageRanScenario(page);
    assert.equal(await page.evaluate(() => crossOriginIsolated), false);
  },
);

test("a module Worker runs and records Lua", inChromium, async (t) => {
  const page = await openPage(t, `${await serve(t, unbundledFiles())}/blank.html`);
  const outcome = await page.evaluate(() => {
    const worker = new Worker("worker.js", { type: "module" });
    return new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => resolve({ error: message ?? "the Worker did not load" });
    });
  });
  assertScenarioOutcome(outcome);
});

test("a content security policy needs to allow only wasm-unsafe-eval", inChromium, async (t) => {
  const origin = await serve(t, unbundledFiles(), { "Content-Security-Policy": STRICT_POLICY });
  await assertPageRanScenario(await openPage(t, `${origin}/index.html`));
});

test("a missing .wasm gives an error with its URL and the status", inChromium, async (t) => {
  const files = unbundledFiles();
  files.delete("/dist/wasm/lua-perf.wasm");
  await assert.rejects(loadPerfBuild(t, files), /cannot load http:\S+\/lua-perf\.wasm: .*404/);
});

test("a page served in place of the .wasm gives an error with its URL", inChromium, async (t) => {
  await assert.rejects(loadPerfBuild(t, unbundledFiles(), "blank.html"), /cannot load blank\.html/);
});

test("another build's .wasm gives an error that names both", inChromium, async (t) => {
  await assert.rejects(
    loadPerfBuild(t, unbundledFiles(), "dist/wasm/lua.wasm"),
    /it is lua\.wasm, but these options need lua-perf\.wasm/,
  );
});

test("wasmUrl finds a .wasm that has moved", inChromium, async (t) => {
  const files = unbundledFiles();
  files.set("/moved.wasm", files.get("/dist/wasm/lua-perf.wasm"));
  files.delete("/dist/wasm/lua-perf.wasm");
  assert.equal(await loadPerfBuild(t, files, "moved.wasm"), "Lua 5.4");
});
