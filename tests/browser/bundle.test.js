import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "esbuild";
import { projectRoot } from "../support/locations.js";
import { inChromium, openPage } from "./support/chromium.js";
import { assertPageRanScenario } from "./support/scenario.js";
import { serve, unbundledFiles } from "./support/site.js";

const APP = `
import { createLua } from "samplepoint/lua";
import { runScenario } from "./tests/browser/pages/scenario.js";
globalThis.outcome = await runScenario(createLua);`;

/** With no externals, aliases or plugins: a user should need none. */
function bundleApp() {
  return build({
    stdin: { contents: APP, resolveDir: projectRoot },
    absWorkingDir: projectRoot,
    bundle: true,
    minify: true,
    format: "esm",
    platform: "browser",
    metafile: true,
    tsconfigRaw: {}, // so that samplepoint/lua is the built package, as it is for a user
    write: false,
    logLevel: "silent",
  });
}

test("a bundle holds no Node module, no dependency and nothing of the CLI", async () => {
  const { metafile, warnings } = await bundleApp();
  const inputs = Object.keys(metafile.inputs);
  const expected = [
    /^(<stdin>|tests\/)/,
    /^dist\/trace\/model\/frames\.js$/,
    /^dist\/(base\/|record\/(?!diagnostics\/node)|runtimes\/shared\/|(runtimes\/|wasm\/)?lua)/,
  ];
  const isExpected = (path) => expected.some((pattern) => pattern.test(path));

  assert.ok(inputs.includes("dist/lua/index.js"));
  assert.deepEqual(
    inputs.filter((path) => !isExpected(path)),
    [],
  );
  assert.deepEqual(Object.values(metafile.outputs)[0].imports, []);
  assert.deepEqual(warnings, []);
});

test("a minified bundle runs and records Lua", inChromium, async (t) => {
  const { outputFiles } = await bundleApp();
  const built = unbundledFiles();
  const files = new Map([
    ["/app/index.html", built.get("/index.html")],
    ["/app/main.js", outputFiles[0].contents],
    ["/wasm/lua.wasm", built.get("/dist/wasm/lua.wasm")],
    ["/wasm/lua-perf.wasm", built.get("/dist/wasm/lua-perf.wasm")],
  ]);
  await assertPageRanScenario(await openPage(t, `${await serve(t, files)}/app/index.html`));
});
