// An app's own code is the last sliver of its bundle, so the map of an older build fits nearly all of it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { transform } from "esbuild";
import { readTrace, readTraceFile } from "../../../dist/query/node.js";
import { GeneratedCode } from "../../../dist/trace/maps/generated.js";
import { SourceMap } from "../../../dist/trace/maps/source-map.js";
import { contradictsMap } from "../../../dist/trace/maps/text-fit.js";
import { folderWithTrace, TRACE } from "../support/command.js";
import { recordScript, writeFiles } from "./support/shop.js";

const declare = (name, ms) => `function ${name}(count) {\n  spend(${ms});\n  return count;\n}\n`;
const LIBRARY_NAMES = Array.from({ length: 300 }, (_, index) => `library${index}`);
const LIBRARY = LIBRARY_NAMES.map((name) => `${declare(name, 1)}${name}();`).join("\n");
const [TAX, FEE, DISCOUNT] = [declare("tax", 7), declare("fee", 5), declare("discount", 3)];

const EDITS = {
  "a new function": [`${declare("extra", 100)}globalThis.kept = extra;\n`, TAX, FEE, DISCOUNT],
  "a longer function": [
    TAX.replace("return", "if (count < 0) throw count;\n  return"),
    FEE,
    DISCOUNT,
  ],
  "functions that changed places": [FEE, TAX, DISCOUNT],
};

const bundle = (functions, minify) =>
  transform(`${LIBRARY}\n${functions.join("")}tax(); fee(); discount();`, {
    minify,
    format: "iife",
    sourcemap: true,
    sourcefile: "shop.js",
  });

for (const minify of [true, false]) {
  test(`a small edit shows a map to be stale, ${minify ? "minified" : "plain"}`, async (t) => {
    const { code, map } = await bundle([TAX, FEE, DISCOUNT], minify);
    const bytes = await recordScript(code, "bundle.js");
    const { folder } = folderWithTrace(t, bytes);
    const readers = {
      linked: (given) => {
        writeFiles(folder, { "bundle.js": code, "bundle.js.map": given });
        return readTraceFile(join(folder, TRACE));
      },
      alone: (given) => readTrace(bytes, { sourceMaps: [given] }),
    };

    for (const [way, read] of Object.entries(readers)) {
      assert.deepEqual((await read(map)).warnings, [], way);
      for (const [edit, functions] of Object.entries(EDITS)) {
        const trace = await read((await bundle(functions, minify)).map);
        assert.match(trace.warnings.join(), /does not fit/, `${edit}, ${way}`);
        if (way === "linked" || !minify) {
          assert.ok(!trace.functions.some(({ name }) => name.includes("shop.js")), edit);
        }
      }
    }
  });
}

test("the map of a published library fits, whose inlined constants lead to other numbers", () => {
  const path = createRequire(import.meta.url).resolve("@babel/parser");
  const map = new SourceMap(readFileSync(`${path}.map`, "utf8"), { title: "map" });
  const text = readFileSync(path, "utf8");

  assert.equal(contradictsMap(new GeneratedCode(map, { text })), false);
  assert.equal(contradictsMap(new GeneratedCode(map, { text: `\n${text}` })), true);
});
