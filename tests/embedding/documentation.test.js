import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { marked } from "marked";
import { projectRoot } from "../../tools/locations.js";
import { listFiles } from "../../tools/files.js";

const read = (path) => readFileSync(join(projectRoot, path), "utf8");
const unindented = (code) => code.replace(/^ +/gm, "");

test("the code in docs/embedding.md is that of the tested examples", () => {
  const examples = listFiles(join(projectRoot, "examples"))
    .filter((file) => file.startsWith("embed-"))
    .map((file) => unindented(read(join("examples", file))));
  const excerpts = marked
    .lexer(read("docs/embedding.md"))
    .filter(({ type, lang }) => type === "code" && lang !== "sh")
    .map(({ text }) => unindented(text));

  assert.ok(excerpts.length > 10);
  const strays = excerpts.filter((excerpt) => !examples.some((code) => code.includes(excerpt)));
  assert.deepEqual(strays, []);
});
