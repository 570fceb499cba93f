import { openPage } from "../../../browser/support/chromium.js";

const APP = new URL("../../../../node_modules/speedscope/dist/release/index.html", import.meta.url);

/** Opens a file in speedscope, and returns its table as `{ name: [self, total] }`. */
export async function speedscopeTable(t, path) {
  const page = await openPage(t, APP.href);
  const refusal = page.waitForEvent("dialog").then((dialog) => {
    throw new Error(`speedscope said: ${dialog.message()}`);
  });
  await page.setInputFiles("#file", path);
  await Promise.race([page.getByText("Sandwich").click(), refusal]);
  await page.locator("td").first().waitFor();

  const rows = await page
    .locator("tr:has(td)")
    .evaluateAll((all) => all.map(({ cells }) => [...cells].map((cell) => cell.textContent)));
  const withoutShare = (text) => text.replace(/ \(.*/, "");
  return Object.fromEntries(
    rows.map(([total, self, name]) => [name, [self, total].map(withoutShare)]),
  );
}

/** Times as speedscope spells them. */
export function spelled(times) {
  const spell = (ms) => (ms === 0 ? "0.00ns" : `${ms.toFixed(2)}ms`);
  return Object.fromEntries(Object.entries(times).map(([name, pair]) => [name, pair.map(spell)]));
}
