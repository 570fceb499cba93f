import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { after } from "node:test";
import { getOrInsert } from "../../../dist/base/maps.js";
import { findChromium, findHeadlessShell, skipUnless } from "../../support/requirements.js";

// An import would have Node scan megabytes of it for the names of exports.
const { chromium } = createRequire(import.meta.url)("playwright-core");

/** Only to end a hang: far beyond what the slowest machine needs. */
export const PATIENCE_MS = 120_000;
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--allow-file-access-from-files", // as Electron does
];

const wholeBrowser = findChromium();
const headlessShell = findHeadlessShell() ?? wholeBrowser;
const launched = new Map();

/** The options of every test that needs a browser. */
export const inChromium = { skip: skipUnless(wholeBrowser, "Chromium"), timeout: PATIENCE_MS };

after(async () => {
  for (const browser of launched.values()) {
    await (await browser).close();
  }
});

/** A page that closes with the test. The tests of one file share a browser. */
export async function openPage(t, url) {
  const executablePath = url.startsWith("devtools:") ? wholeBrowser : headlessShell;
  const launch = () => chromium.launch({ executablePath, args: FLAGS });
  const page = await (await getOrInsert(launched, executablePath, launch)).newPage();
  t.after(() => page.close());
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(url);
  return page;
}

/** The first file that the page offers while `action` runs, or after it. */
export async function downloadDuring(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return { fileName: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}
