import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import { projectRoot } from "../../support/locations.js";

const guides = readdirSync(join(projectRoot, "docs")).filter((name) => name.endsWith(".md"));
export const PAGES = ["README.md", "CHANGELOG.md", ...guides.map((name) => `docs/${name}`)];

export const read = (path) => readFileSync(join(projectRoot, path), "utf8");

/** Every token of a page in order, nested ones included. */
export function tokensOf(page) {
  const tokens = [];
  marked.walkTokens(marked.lexer(read(page)), (token) => void tokens.push(token));
  return tokens.filter(({ type }) => type !== "space");
}

/** A block that follows the comment `<!-- not run: WHY -->` is not `runnable`. */
export function blocksOf(page) {
  return tokensOf(page).flatMap(({ type, lang, text }, index, tokens) => {
    const runnable = !/^<!-- not run: .+ -->/.test(tokens[index - 1]?.raw);
    return type === "code" ? [{ lang, text, runnable }] : [];
  });
}
