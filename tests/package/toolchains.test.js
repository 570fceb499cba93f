// One app, which uses the installed package in a page and in a Worker, through each toolchain.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { before, beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import esbuild from "esbuild";
import { inChromium, openPage } from "../browser/support/chromium.js";
import { filesOf, serve } from "../browser/support/site.js";
import { installedApp } from "./support/install.js";

const lock = JSON.parse(readFileSync(new URL("../../package-lock.json", import.meta.url)));
const ANSWERS = {
  lua: [42, 42],
  quickjs: [42, 42],
  wasmoon: [42, 42],
  variants: [42, 42],
  pyodide: "TypeError",
};

const asLocked = (name) => `${name}@${lock.packages[`node_modules/${name}`].version}`;
const { app, run } = installedApp(asLocked("wasmoon"), asLocked("quickjs-emscripten-core"));
const installed = join(app, "node_modules", "samplepoint");

before(() => cpSync(new URL("app", import.meta.url), app, { recursive: true }));

async function assertAppRuns(t, url) {
  const page = await openPage(t, "about:blank");
  const failure = new Promise((_, reject) => {
    page.on("pageerror", reject);
    page.on(
      "response",
      (response) => response.status() >= 400 && reject(new Error(response.url())),
    );
  });
  failure.catch(() => undefined); // it may come before the page has loaded
  await page.goto(url);
  const outcome = await Promise.race([page.waitForFunction(() => globalThis.outcome), failure]);
  assert.deepEqual(await outcome.jsonValue(), { page: ANSWERS, worker: ANSWERS });
}

async function assertSiteRuns(t, folder) {
  await assertAppRuns(t, `${await serve(t, new Map(filesOf(folder, "/")))}/index.html`);
}

// Vite sets it for its first command, and would keep it for the next.
beforeEach(() => delete process.env.NODE_ENV);

for (const version of [7, 8]) {
  const settings = { root: app, logLevel: "error" };

  test(`Vite ${version} serves the app with no configuration`, inChromium, async (t) => {
    const { createServer } = await import(`vite-${version}`);
    const server = await createServer({
      ...settings,
      server: { host: "127.0.0.1", port: 0 },
      optimizeDeps: { force: true }, // the other version has the same cache
    });
    t.after(() => server.close());
    await server.listen();
    await assertAppRuns(t, server.resolvedUrls.local[0]);
  });

  test(`Vite ${version} builds the app with no configuration`, inChromium, async (t) => {
    const { build } = await import(`vite-${version}`);
    await build(settings);
    await assertSiteRuns(t, join(app, "dist"));
  });
}

test("Vite 7 builds the app for development too", inChromium, async (t) => {
  process.env.NODE_ENV = "development"; // which changes its stand-ins for Node's modules
  const { build } = await import("vite-7");
  await build({ root: app, logLevel: "error" });
  await assertSiteRuns(t, join(app, "dist"));
});

test("webpack builds the app, with configuration for wasmoon alone", inChromium, async (t) => {
  const { default: webpack } = await import("webpack");
  const path = join(app, "webpack");
  const stats = await promisify(webpack)({
    mode: "production",
    context: app,
    entry: "./main.js",
    output: { path, publicPath: "/" },
    optimization: { minimize: false }, // which is most of the time
    performance: false,
    module: {
      rules: [
        { test: /node_modules.wasmoon/, resolve: { fallback: { module: false, url: false } } },
      ],
    },
  });
  assert.equal(stats.toString("errors-warnings"), "webpack compiled successfully");
  cpSync(join(app, "index.html"), join(path, "index.html"));
  await assertSiteRuns(t, path);
});

test("esbuild builds the app, given a copy of the .wasm files", inChromium, async (t) => {
  const outdir = join(app, "esbuild");
  const { warnings } = await esbuild.build({
    absWorkingDir: app,
    entryPoints: ["main.js", "worker.js"],
    bundle: true,
    format: "esm",
    external: ["module", "url"], // for wasmoon itself
    outdir,
  });
  assert.deepEqual(warnings, []);
  cpSync(join(app, "index.html"), join(outdir, "index.html"));
  cpSync(join(installed, "dist", "wasm"), join(outdir, "wasm"), { recursive: true });
  await assertSiteRuns(t, outdir);
});

test(
  "a page at a file: address, as in Electron, loads an imported .wasm",
  inChromium,
  async (t) => {
    const contents = `
    import { createLua } from "samplepoint/lua";
    import wasmUrl from "samplepoint/dist/wasm/lua.wasm";
    globalThis.process = { type: "renderer", versions: { node: "22.0.0" } };
    globalThis.outcome = createLua({ wasmUrl: new URL(wasmUrl, import.meta.url) })
      .then((lua) => lua.run("return 6 * 7"));`;
    const folder = join(app, "electron");
    await esbuild.build({
      stdin: { contents, resolveDir: app },
      bundle: true,
      format: "esm",
      loader: { ".wasm": "file" },
      outfile: join(folder, "main.js"),
    });
    cpSync(join(app, "index.html"), join(folder, "index.html"));
    const page = await openPage(t, pathToFileURL(join(folder, "index.html")).href);
    assert.equal(await page.evaluate(() => globalThis.outcome), 42);
  },
);

test("Node takes a path or a file: URL as wasmUrl", () => {
  cpSync(join(installed, "dist", "wasm", "lua.wasm"), join(app, "100% #1", "moved.wasm"));
  const program = `
    import { resolve } from "node:path";
    import { pathToFileURL } from "node:url";
    import { createLua } from "samplepoint/lua";
    const path = "100% #1/moved.wasm";
    const shipped = import.meta.resolve("samplepoint/dist/wasm/lua.wasm");
    for (const wasmUrl of [path, resolve(path), pathToFileURL(path), shipped]) {
      console.log((await createLua({ wasmUrl })).run("return 6 * 7"));
    }`;
  assert.equal(run(process.execPath, ["--input-type=module", "--eval", program]), "42\n".repeat(4));
});
