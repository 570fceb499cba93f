// The parts of the page that never change.

import type { Fact, PageData, TextTable } from "../page-data.js";
import { table } from "./cells.js";
import { byId, element } from "./dom.js";

export function showSummary({ title, health, warnings, tables }: PageData): void {
  document.title = `${title} - samplepoint`;
  byId("title").textContent = title;
  byId("health").append(...health.map(factItem));
  byId("warnings").append(...warnings.map((warning) => element("li", "", warning)));
  byId("tables").append(...tables.map(tableCard));
}

function factItem({ name, value, isBad }: Fact): HTMLElement {
  return element("div", isBad ? "bad" : "", element("dt", "", name), element("dd", "", value));
}

function tableCard({ title, columns, rows }: TextTable): HTMLElement {
  const tableRows = rows.map((cells) =>
    element("tr", "", ...cells.map((text) => element("td", "", text))),
  );
  const scroller = element("div", "scroller", table(columns, tableRows));
  const card = element("section", "card", element("h2", "", title), scroller);
  card.setAttribute("aria-label", title);
  return card;
}
