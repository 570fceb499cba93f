import assert from "node:assert/strict";
import { test } from "node:test";
import { profileOf } from "../support/profile.js";
import { downloadDuring, inChromium, openPage } from "./support/chromium.js";
import { serve, unbundledFiles } from "./support/site.js";

async function pageWithLua(t, luaOptions) {
  const page = await openPage(t, `${await serve(t, unbundledFiles())}/blank.html`);
  await page.evaluate(async (options) => {
    const { createLua } = await import("/dist/lua/index.js");
    globalThis.lua = await createLua(options);
  }, luaOptions);
  return page;
}

async function collect(page, options) {
  const bytes = await page.evaluate(
    async (options) => [...(await globalThis.lua.profiler.collectCpuSamples(options))],
    { durationSeconds: 0.05, ...options },
  );
  return Buffer.from(bytes);
}

test("collectCpuSamples downloads the trace that it returns", inChromium, async (t) => {
  const page = await pageWithLua(t, { perf: true });
  let returned;
  const { fileName, bytes } = await downloadDuring(page, async () => {
    returned = await collect(page, {});
  });

  assert.equal(fileName, "samplepoint.nettrace");
  assert.deepEqual(bytes, returned);
  assert.ok(profileOf(bytes).functions.has("[idle]"));
});

test("skipDownload only returns the trace", inChromium, async (t) => {
  const page = await pageWithLua(t, { perf: true });
  // A later download arriving first proves the absence of an earlier one, without waiting.
  const { fileName } = await downloadDuring(page, async () => {
    const skipped = await collect(page, { skipDownload: true, fileName: "skipped.nettrace" });
    assert.equal(profileOf(skipped).truncated, false);
    await collect(page, { fileName: "wanted.nettrace" });
  });
  assert.equal(fileName, "wanted.nettrace");
});

test("the plain build's refusal to record names the flag", inChromium, async (t) => {
  const page = await pageWithLua(t, {});
  const namesTheFlag = /perf: true.*SAMPLEPOINT_PERF/;
  await assert.rejects(collect(page, {}), namesTheFlag);
  await assert.rejects(
    page.evaluate(() => globalThis.lua.profiler.start()),
    namesTheFlag,
  );
});
