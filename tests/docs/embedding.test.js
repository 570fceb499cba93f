import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { projectRoot } from "../support/locations.js";
import { listFiles } from "../../tools/files.js";
import { blocksOf, read } from "./support/pages.js";

const unindented = (code) => code.replace(/^ +/gm, "");

test("the code in docs/embedding.md is that of the tested examples", () => {
  const examples = listFiles(join(projectRoot, "examples"))
    .filter((file) => file.startsWith("embed-"))
    .map((file) => unindented(read(join("examples", file))));
  const excerpts = blocksOf("docs/embedding.md")
    .filter(({ lang }) => lang !== "sh")
    .map(({ text }) => unindented(text));

  assert.ok(excerpts.length > 5);
  const strays = excerpts.filter((excerpt) => !examples.some((code) => code.includes(excerpt)));
  assert.deepEqual(strays, []);
});
