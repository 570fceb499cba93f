import type { PageData, PageFrame } from "../page-data.js";
import { calleesOf, callersOf, totalWhere } from "./calls.js";
import { amountCell, frameRow, table, type SelectFrame } from "./cells.js";
import { byId, element } from "./dom.js";
import { showSource } from "./source.js";
import type { View } from "./view.js";

const MAX_NEIGHBOURS = 200;

/** Fills the panel of the selected function, or hides it if there is none. */
export function showDetails(
  frame: PageFrame | undefined,
  view: View,
  sources: PageData["sources"],
  onSelect: SelectFrame,
): void {
  byId("details").hidden = frame === undefined;
  if (frame === undefined) {
    return;
  }
  byId("selected-name").textContent = frame.name;
  byId("selected-amounts").textContent = describeAmounts(frame, view);

  const selectAndKeepFocus: SelectFrame = (neighbour) => {
    onSelect(neighbour);
    // The button that had the focus is gone.
    byId("selected-name").focus({ preventScroll: true });
  };
  showNeighbours(byId("callers"), "Callers", callersOf(view.root, frame), view, selectAndKeepFocus);
  showNeighbours(byId("callees"), "Callees", calleesOf(view.root, frame), view, selectAndKeepFocus);
  showSource(frame, view, sources);
}

function describeAmounts(frame: PageFrame, view: View): string {
  const row = view.functions.find((candidate) => candidate.frame === frame);
  // A type has boxes, but no row among the functions.
  const total = row?.total ?? totalWhere(view.root, (other) => other === frame);
  const self = row === undefined ? "" : `, self ${view.amountAndShare(row.self)}`;
  return `Total ${view.amountAndShare(total)}${self}`;
}

function showNeighbours(
  pane: HTMLElement,
  title: string,
  totals: ReadonlyMap<PageFrame, number>,
  view: View,
  onSelect: SelectFrame,
): void {
  const rows = [...totals]
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_NEIGHBOURS)
    .map(([frame, total]) => frameRow(frame, [amountCell(total, view)], onSelect));
  pane.replaceChildren(table([title, "Total"], rows));
  if (totals.size === 0) {
    pane.append(element("p", "note", "None"));
  } else if (totals.size > rows.length) {
    pane.append(element("p", "note", `and ${totals.size - rows.length} more`));
  }
}
