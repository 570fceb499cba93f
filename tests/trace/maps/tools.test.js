// Real output of real tools reads as its sources do.

import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { decodedMappings, encodedMappings, TraceMap } from "@jridgewell/trace-mapping";
import tstl from "typescript-to-lua";
import { createLua } from "../../../dist/lua/index.js";
import { MapChooser } from "../../../dist/trace/maps/chooser.js";
import { readMapFile, scriptFinder } from "../../../dist/trace/maps/node.js";
import { readProfile } from "../../../dist/trace/index.js";
import { scratchFolder } from "../support/scratch.js";
import {
  byBabel,
  byEsbuild,
  byTerser,
  byTscAndEsbuild,
  recordScript,
  recordShop,
  SOURCES,
  writeFiles,
} from "./support/shop.js";

/** The functions that call `spend`, each with the line of that call. */
const SPENDERS = [
  "<anonymous> (src/cart.ts:20) at 21",
  "<main> (src/main.ts:0) at 32",
  "Cart (src/cart.ts:10) at 11",
  "applyDiscount (src/cart.ts:28) at 29",
  "close (src/main.ts:8) at 9",
  "computeTax (src/cart.ts:33) at 35",
  "get size (src/cart.ts:13) at 14",
  "onChange (src/cart.ts:7) at 8",
  "open (src/main.ts:5) at 6",
  "restore (src/cart.ts:16) at 17",
  "tiny (src/main.ts:33) at 34",
  "usedOnce (src/main.ts:13) at 14",
];
const FIELDS = "<class fields> (src/cart.ts:5) at 6";
const LOWERED_FIELDS = "Cart (src/cart.ts:10) at 6";

function stacksOf(bytes, sourceMaps) {
  const { stacks, warnings } = readProfile(bytes, { sourceMaps });
  assert.deepEqual(warnings, []);
  return stacks
    .filter(({ locations }) => locations.at(-1).frame.name === "spend")
    .map(({ locations }) =>
      locations
        .filter(({ frame }) => frame.kind === "script")
        .map(({ frame, line }) => `${frame.name} at ${line}`),
    );
}

const spendersOf = (stacks) => [...new Set(stacks.map((stack) => stack.at(-1)))].sort();
const foundIn = (folder) => new MapChooser([], scriptFinder([folder]));

/** With nothing at hand but the map, and the sources if it does not hold them. */
function givenFrom(folder, script) {
  rmSync(join(folder, script));
  return new MapChooser([readMapFile(join(folder, `${script}.map`))]);
}

const BUILDS = {
  "esbuild, not minified": [(folder) => byEsbuild(folder, { minify: false }), FIELDS],
  esbuild: [byEsbuild, FIELDS],
  "esbuild with wide characters": [(folder) => byEsbuild(folder, { charset: "utf8" }), FIELDS],
  "esbuild without sources": [(folder) => byEsbuild(folder, { sourcesContent: false }), FIELDS],
  "esbuild for ES2015": [(folder) => byEsbuild(folder, { target: "es2015" }), LOWERED_FIELDS],
  terser: [byTerser, FIELDS],
  "tsc for ES5": [(folder) => byTscAndEsbuild(folder, "es5"), LOWERED_FIELDS],
};

for (const [tool, [build, fields]] of Object.entries(BUILDS)) {
  test(`the output of ${tool} has its original names and lines, with or without the script`, async (t) => {
    const folder = scratchFolder(t);
    writeFiles(folder, SOURCES);
    await build(folder);
    const bytes = await recordShop(folder);
    const stacks = stacksOf(bytes, foundIn(folder));

    assert.deepEqual(spendersOf(stacks), [...SPENDERS, fields].sort());
    assert.deepEqual(
      stacks.find((stack) => stack.at(-1).endsWith(" at 11")),
      [
        "<main> (src/main.ts:0) at 26",
        "session (src/main.ts:17) at 18",
        "GiftCart (src/cart.ts:26) at 26",
        "Cart (src/cart.ts:10) at 11",
      ],
    );
    assert.deepEqual(stacksOf(bytes, givenFrom(folder, "out/shop.js")), stacks);
  });
}

test("a function that was inlined is a frame under its caller, whose line is unknown", async (t) => {
  const folder = scratchFolder(t);
  writeFiles(folder, SOURCES);
  await byTerser(folder);
  const stacks = stacksOf(await recordShop(folder), foundIn(folder));

  assert.deepEqual(stacks.find((stack) => stack.at(-1).startsWith("tiny")).slice(1), [
    "session (src/main.ts:17) at 0",
    "tiny (src/main.ts:33) at 34",
  ]);
});

const DECLARATIONS = `globalThis.outer = function () {
  function plain(ms) { spend(ms); }
  async function waiting() { spend(2); }
  function* yielding() { spend(2); }
  return [plain, waiting, () => yielding().next()];
};
for (const declared of outer()) declared(2);`;
const DECLARED = [
  "plain (src/main.ts:2) at 2",
  "waiting (src/main.ts:3) at 3",
  "yielding (src/main.ts:4) at 4",
];

test("an indented declaration, whose segment begins its line, needs no source", async (t) => {
  const folder = scratchFolder(t);
  writeFiles(folder, { "src/main.ts": DECLARATIONS });
  await byEsbuild(folder, { minify: false, sourcesContent: false, format: "esm" });
  rmSync(join(folder, "src"), { recursive: true });
  const bytes = await recordShop(folder);

  assert.deepEqual(spendersOf(stacksOf(bytes, foundIn(folder))), DECLARED);
  assert.deepEqual(spendersOf(stacksOf(bytes, givenFrom(folder, "out/shop.js"))), DECLARED);
});

test("a declaration whose keyword has lost its segment goes by its name's", async (t) => {
  const folder = scratchFolder(t);
  writeFiles(folder, { "src/main.ts": DECLARATIONS });
  await byEsbuild(folder, { format: "esm" });
  const script = readFileSync(join(folder, "out/shop.js"), "utf8");
  const map = JSON.parse(readFileSync(join(folder, "out/shop.js.map"), "utf8"));
  const mappings = decodedMappings(new TraceMap(map)).map((segments) =>
    segments.filter(([column]) => !/^(async )?function[ *]/.test(script.slice(column))),
  );
  map.mappings = encodedMappings(new TraceMap({ ...map, mappings }));
  writeFiles(folder, { "out/shop.js.map": JSON.stringify(map) });
  const bytes = await recordShop(folder);

  assert.deepEqual(spendersOf(stacksOf(bytes, givenFrom(folder, "out/shop.js"))), DECLARED);
});

const FOR_BABEL = `class Vault {
  #code = 1;
  open() {
    for (const turn of turns()) spend(this.#code + turn);
  }
}
function* turns() {
  yield spend(2);
}
async function start() {
  spend(2);
  new Vault().open();
}
start();`;

for (const isMinified of [false, true]) {
  test(`Babel's helpers are no part of the source${isMinified ? ", also after terser" : ""}`, async (t) => {
    const folder = scratchFolder(t);
    await byBabel(folder, FOR_BABEL, isMinified);
    const bytes = await recordShop(folder);
    const stacks = stacksOf(bytes, foundIn(folder));
    const deepest = stacks.find((stack) => stack.at(-1).startsWith("turns"));
    const ofSource = deepest.filter((name) => name.includes("(src/"));

    assert.deepEqual(spendersOf(stacks), [
      "open (src/main.js:3) at 4",
      "start (src/main.js:10) at 11",
      "turns (src/main.js:7) at 8",
    ]);
    assert.deepEqual(
      ofSource.map((name) => name.split(" ")[0]),
      ["<main>", "start", "start", "start", "open", "turns"], // an async function becomes three
    );
    assert.deepEqual(stacksOf(bytes, givenFrom(folder, "out/shop.js")), stacks);
  });
}

test("with no sources at all, the map's own names serve", async (t) => {
  const folder = scratchFolder(t);
  writeFiles(folder, SOURCES);
  await byEsbuild(folder, { sourcesContent: false, format: "esm" });
  rmSync(join(folder, "src"), { recursive: true });
  const spenders = spendersOf(stacksOf(await recordShop(folder), foundIn(folder)));

  assert.deepEqual(
    spenders.filter((name) => !name.startsWith("<class fields>")),
    SPENDERS,
  );
});

test("wide strings that were joined do not put a distant map out of step", async (t) => {
  const folder = scratchFolder(t);
  const names = ["first", "second", "third", "fourth"];
  const functions = names.map((name) => `globalThis.${name} = () => {\n  spend(1);\n};`);
  const lines = [
    'globalThis.text = "é" + "€".repeat(2);',
    `globalThis.more = "é" + "${"€".repeat(40)}";`,
    ...functions,
    ...names.map((name) => `${name}();`),
  ];
  writeFiles(folder, { "src/main.ts": lines.join("\n") });
  await byEsbuild(folder, { charset: "utf8" });
  const bytes = await recordShop(folder);

  assert.deepEqual(
    stacksOf(bytes, givenFrom(folder, "out/shop.js")).map((stack) => stack.at(-1)),
    names.map(
      (name, index) => `globalThis.${name} (src/main.ts:${3 + 3 * index}) at ${4 + 3 * index}`,
    ),
  );
});

test("Lua from TypeScriptToLua has the names and lines of its TypeScript", async (t) => {
  const folder = scratchFolder(t);
  const config = {
    compilerOptions: {
      target: "esnext",
      lib: ["es2020"],
      types: [],
      rootDir: "src",
      outDir: "out",
      sourceMap: true,
      skipLibCheck: true,
    },
    tstl: {
      luaTarget: "5.4",
      noImplicitSelf: true,
      luaBundle: "shop.lua",
      luaBundleEntry: "src/main.ts",
    },
  };
  // As `any`, its functions would be called with a `self`.
  const main = SOURCES["src/main.ts"].replace(
    "shop = (globalThis as any).shop",
    "shop = { session, handlers, computeTax, applyDiscount }",
  );
  writeFiles(folder, { ...SOURCES, "src/main.ts": main, "tsconfig.json": JSON.stringify(config) });
  assert.deepEqual(tstl.transpileProject(join(folder, "tsconfig.json")).diagnostics, []);
  const bytes = await recordScript(
    readFileSync(join(folder, "out/shop.lua"), "utf8"),
    "out/shop.lua",
    createLua,
  );
  const stacks = stacksOf(bytes, foundIn(folder));

  assert.deepEqual(spendersOf(stacks), [...SPENDERS, LOWERED_FIELDS].sort());
  assert.deepEqual(stacksOf(bytes, givenFrom(folder, "out/shop.lua")), stacks);
});
