import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { readProfile } from "../../../../dist/trace/index.js";
import { viewerPage } from "../../../../dist/analysis/viewer/html.js";
import { openPage } from "../../../browser/support/chromium.js";
import { scratchFolder } from "../../../trace/support/scratch.js";

const template = readFileSync(
  new URL("../../../../dist/analysis/viewer/template.html", import.meta.url),
  "utf8",
);

/** Opens a page from disk. The test fails if it ever logs an error or asks for anything. */
export async function openFile(t, path) {
  const page = await openPage(t, "about:blank");
  const url = pathToFileURL(path).href;
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => request.url() === url || problems.push(request.url()));
  t.after(() => assert.deepEqual(problems, []));
  await page.goto(url);
  return page;
}

/** `sources` has a text for each chunk, and `texts` can tell its versions apart. */
export function openProfile(t, profile, { sources = {}, texts, ...options } = {}) {
  const path = join(scratchFolder(t), "page.html");
  const all = {
    template,
    title: "game",
    sources: texts ?? new Map(Object.entries(sources)),
    ...options,
  };
  writeFileSync(path, viewerPage(profile, all));
  return openFile(t, path);
}

export function openTrace(t, bytes, options) {
  return openProfile(t, readProfile(bytes), options);
}

/** The cells' texts, row by row. */
export function rowsOf(page, selector) {
  return page
    .locator(`${selector} tbody tr`)
    .evaluateAll((rows) => rows.map(({ cells }) => [...cells].map((cell) => cell.textContent)));
}

export async function namesIn(page, selector) {
  return (await rowsOf(page, selector)).map(([name]) => name);
}

/** The library sizes and labels boxes a moment after it makes them. */
export async function boxesOf(page, selector = "g") {
  await page.waitForFunction(() =>
    [...document.querySelectorAll("#graph g")].every(
      (box) => box.textContent !== "" && box.querySelector("rect").hasAttribute("width"),
    ),
  );
  return page.locator(`#graph ${selector}`).evaluateAll((boxes) =>
    boxes.map((box) => ({
      name: box.textContent,
      category: box.dataset.category,
      percent: Math.round((100 * box.getAttribute("width")) / box.parentNode.getAttribute("width")),
    })),
  );
}

export function box(page, name) {
  return page.locator("#graph g").filter({ hasText: name }).locator("rect");
}

export async function healthOf(page) {
  const facts = await page
    .locator("#health div")
    .evaluateAll((all) => all.map(({ children }) => [...children].map((part) => part.textContent)));
  return Object.fromEntries(facts);
}
