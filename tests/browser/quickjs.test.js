import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "esbuild";
import { projectRoot } from "../support/locations.js";
import { profileOf } from "../support/profile.js";
import { inChromium, openPage } from "./support/chromium.js";
import { serve, unbundledFiles } from "./support/site.js";

function assertOutcome({ result, overflow, luaTrace, quickjsTrace }) {
  assert.deepEqual(result, [1, 2]);
  assert.equal(overflow, "Maximum call stack size exceeded");

  const namesIn = (trace) =>
    [...profileOf(Uint8Array.from(trace)).functions.keys()].filter((name) => /\(/.test(name));
  assert.deepEqual(namesIn(luaTrace), ["spin (a.lua:1)"]);
  assert.deepEqual(namesIn(quickjsTrace), ["spin (b.js:1)"]);
}

test("QuickJS and Lua record side by side in a page", inChromium, async (t) => {
  const page = await openPage(t, `${await serve(t, unbundledFiles())}/blank.html`);
  assertOutcome(await page.evaluate(async () => (await import("/two-languages.js")).outcome));
});

test("they do so in a Worker, whose stack is smaller", inChromium, async (t) => {
  const page = await openPage(t, `${await serve(t, unbundledFiles())}/blank.html`);
  const outcome = await page.evaluate(() => {
    const worker = new Worker("two-languages.js", { type: "module" });
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => reject(new Error(message));
    });
  });
  assertOutcome(outcome);
});

test("a bundle of QuickJS holds nothing of Lua, the CLI or a dependency", async () => {
  const { metafile } = await build({
    entryPoints: ["dist/quickjs/index.js"],
    absWorkingDir: projectRoot,
    bundle: true,
    format: "esm",
    metafile: true,
    write: false,
  });
  const isExpected = (path) =>
    /^dist\/(base\/|record\/(?!diagnostics\/node)|runtimes\/shared\/|(runtimes\/|wasm\/)?quickjs)/.test(
      path,
    );
  assert.deepEqual(
    Object.keys(metafile.inputs).filter((path) => !isExpected(path)),
    [],
  );
});
