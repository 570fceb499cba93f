// A program with every way to define a function, and what real tools make of it.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { transformSync } from "@babel/core";
import { build } from "esbuild";
import { minify } from "terser";
import ts from "typescript";
import { createQuickJS } from "../../../../dist/quickjs/index.js";

export const SOURCES = {
  "src/cart.ts": `declare function spend(ms: number): number;
export const GREETING = "naïve café € 😀";
const RATE = 3;

export class Cart<Item> {
  total = spend(2);
  onChange = (): void => {
    spend(2);
  };
  constructor(private items: Item[]) {
    spend(2);
  }
  get size(): number {
    return spend(2) + this.items.length;
  }
  static async restore() {
    spend(2);
  }
  checkout(): void {
    this.items.forEach((item) => {
      spend(RATE);
    });
  }
}

export class GiftCart extends Cart<string> {}

export const applyDiscount = async <Price>(price: Price): Promise<Price> => {
  spend(2);
  return price;
};

export function computeTax(amount: number): number {
  const label = \`\${amount} × größe\`;
  return spend(2) + label.length;
}
`,
  "src/main.ts": `import { applyDiscount, Cart, computeTax, GiftCart, GREETING } from "./cart";
declare function spend(ms: number): number;

const handlers = {
  open() {
    spend(2);
  },
  close: function () {
    spend(2);
  },
};

function usedOnce(count: number) {
  return count * spend(2);
}

function session(count: number) {
  const cart = new GiftCart([GREETING]);
  cart.checkout();
  cart.onChange();
  return tiny() + usedOnce(count) + cart.size;
}

(globalThis as any).shop = { session, handlers, computeTax, applyDiscount };
const shop = (globalThis as any).shop;
shop.session(1);
shop.handlers.open();
shop.handlers.close();
shop.computeTax(1);
shop.applyDiscount(1);
Cart.restore();
spend(2);
function tiny() {
  return spend(2);
}
`,
};

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** Each makes out/shop.js, and its map, from the sources in `folder`. */
export async function byEsbuild(folder, options = {}) {
  const defaults = { bundle: true, minify: true, sourcemap: true, logLevel: "silent" };
  const files = { absWorkingDir: folder, entryPoints: ["src/main.ts"], outfile: "out/shop.js" };
  await build({ ...defaults, ...files, ...options });
}

export async function byTerser(folder, options = {}) {
  await byEsbuild(folder, { minify: false, format: "esm" });
  const read = (path) => readFileSync(join(folder, path), "utf8");
  const { code, map } = await minify(read("out/shop.js"), {
    toplevel: true,
    compress: { passes: 2 },
    sourceMap: { content: read("out/shop.js.map"), url: "shop.js.map", includeSources: true },
    ...options,
  });
  writeFiles(folder, { "out/shop.js": code, "out/shop.js.map": map });
}

/** For ES5, from one file of JavaScript. */
export async function byBabel(folder, source, isMinified) {
  const options = { presets: ["@babel/preset-env"], sourceType: "script", sourceMaps: true };
  const lowered = transformSync(source, { ...options, sourceFileName: "../src/main.js" });
  const { code, map } = isMinified
    ? await minify(lowered.code, { sourceMap: { content: lowered.map, includeSources: true } })
    : { code: lowered.code, map: JSON.stringify(lowered.map) };
  writeFiles(folder, { "out/shop.js": code, "out/shop.js.map": map });
}

/** tsc's maps have no names, and by default no sources. */
export async function byTscAndEsbuild(folder, target, options) {
  for (const name of ["cart", "main"]) {
    const { outputText, sourceMapText } = ts.transpileModule(SOURCES[`src/${name}.ts`], {
      fileName: `${name}.ts`,
      compilerOptions: { target, module: "es2015", sourceMap: true },
    });
    writeFiles(folder, { [`src/${name}.js`]: outputText, [`src/${name}.js.map`]: sourceMapText });
  }
  await byEsbuild(folder, { entryPoints: ["src/main.js"], resolveExtensions: [".js"], ...options });
}

/** Runs a script on a clock that moves only in its global `spend(ms)`, and returns the trace. */
export async function recordScript(source, name, create = createQuickJS) {
  let nowMs = 0;
  let stepMs = 0.001; // until the session has seen how fine the clock is
  performance.now = () => (nowMs += stepMs);
  const runtime = await create({ perf: true }).finally(() => delete performance.now);
  runtime.setGlobal("spend", (ms) => (nowMs += ms));
  const session = runtime.profiler.start({ intervalMs: 0.1 });
  stepMs = 0;
  runtime.run(source, { name });
  const bytes = session.stop();
  runtime.close();
  return bytes;
}

export function recordShop(folder) {
  return recordScript(readFileSync(join(folder, "out/shop.js"), "utf8"), "out/shop.js");
}
