// Whatever a page points to is there, and so is every page that the source points to.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { test } from "node:test";
import { listFiles } from "../../tools/files.js";
import { projectRoot } from "../support/locations.js";
import { PAGES, read, tokensOf } from "./support/pages.js";

const SOURCE_FOLDERS = ".ci bench cmake examples include js src tests tools".split(" ");
const REPOSITORY_PATH = new RegExp(
  `(?<![\\w./-])(${[...SOURCE_FOLDERS, "docs"].join("|")})/[\\w./-]*`,
  "g",
);

const ofType = (page, ...types) => tokensOf(page).filter(({ type }) => types.includes(type));

/** As GitHub makes it. */
const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

function exists(target) {
  const [path, anchor] = target.split("#");
  return (
    existsSync(join(projectRoot, path)) &&
    (anchor === undefined || ofType(path, "heading").map(anchorOf).includes(anchor))
  );
}

/** The relative links of a page, as paths from the root. */
function linksOf(page) {
  return ofType(page, "link", "image")
    .map(({ href }) => href)
    .filter((href) => !URL.canParse(href))
    .map((href) => (href.startsWith("#") ? page + href : posix.join(page, "..", href)));
}

/** The paths in a page's code. One with NAME in it stands for many. */
function pathsOf(page) {
  return ofType(page, "code", "codespan")
    .flatMap(({ text }) => text.match(REPOSITORY_PATH) ?? [])
    .filter((path) => !path.includes("NAME"));
}

for (const page of [...PAGES, "bench/programs/README.md"]) {
  test(`the links, anchors and paths of ${page} exist`, () => {
    const missing = [...linksOf(page), ...pathsOf(page)].filter((target) => !exists(target));
    assert.deepEqual(missing, []);
  });
}

test("the README links to every page", () => {
  const linked = ["README.md", ...linksOf("README.md")];
  assert.deepEqual(
    PAGES.filter((page) => !linked.includes(page)),
    [],
  );
});

test("the pages that the source names exist", () => {
  const named = SOURCE_FOLDERS.flatMap((folder) =>
    listFiles(join(projectRoot, folder)).flatMap(
      (file) => read(join(folder, file)).match(/docs\/[\w-]+\.md(#[\w-]+)?/g) ?? [],
    ),
  );
  assert.notEqual(named.length, 0);
  assert.deepEqual(
    named.filter((target) => !exists(target)),
    [],
  );
});
