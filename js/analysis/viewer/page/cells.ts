// What the page's tables have in common.

import type { PageFrame } from "../page-data.js";
import { shortName } from "./calls.js";
import { element, swatch } from "./dom.js";
import type { View } from "./view.js";

export type SelectFrame = (frame: PageFrame) => void;

export function table(
  headings: readonly (Node | string)[],
  rows: readonly HTMLTableRowElement[],
): HTMLTableElement {
  const headingRow = element("tr", "", ...headings.map((heading) => element("th", "", heading)));
  const body = element("tbody", "");
  rows.forEach((row) => body.append(row));
  return element("table", "", element("thead", "", headingRow), body);
}

/** A row that selects `frame`, by a click anywhere or by its button. */
export function frameRow(
  frame: PageFrame,
  cells: readonly HTMLElement[],
  onSelect: SelectFrame,
): HTMLTableRowElement {
  const category = frame.chunk === null ? frame.category : "script";
  const button = element("button", "name", swatch(category), shortName(frame));
  button.title = frame.name;
  const row = element("tr", "frame-row", element("td", "", button), ...cells);
  row.addEventListener("click", () => onSelect(frame));
  return row;
}

/** An amount and its share, over a bar. */
export function amountCell(value: number, view: View): HTMLElement {
  if (value === 0) {
    return element("td", "note", "–");
  }
  const share = view.share(value);
  const cell = element("td", "amount", view.amount(value), element("span", "share", ` ${share}`));
  cell.style.setProperty("--share", share);
  return cell;
}
