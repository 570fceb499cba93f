import type { Fact, PageData, PageFrame, TextTable } from "../page-data.js";
import { totalWhere } from "./calls.js";
import { table } from "./cells.js";
import { showDetails } from "./details.js";
import { byId, element } from "./dom.js";
import { FlameGraph } from "./flame-graph.js";
import { FunctionTable } from "./function-table.js";
import { showLegend } from "./legend.js";
import "./style.css";
import { View } from "./view.js";

const data = JSON.parse(byId("data").textContent) as PageData;
const search = byId<HTMLInputElement>("search");
const hideIdle = byId<HTMLInputElement>("hide-idle");
const showAllocations = byId<HTMLInputElement>("show-allocations");

showAllocations.checked = data.opensOnAllocations;
let view = chosenView();
const graph = new FlameGraph(view, select);
const functions = new FunctionTable(view, select);

function chosenView(): View {
  const measure = (showAllocations.checked && data.allocations) || data.time;
  return new View(measure, data.frames, hideIdle.checked);
}

function select(frame: PageFrame | undefined): void {
  graph.markSelected(frame);
  functions.markSelected(frame);
  showDetails(frame, view, data.sources, select);
}

/** Plain text and not a pattern, since names are full of dots and brackets. */
function applySearch(): void {
  const wanted = search.value.trim().toLowerCase();
  const isMatch = ({ name }: PageFrame): boolean => name.toLowerCase().includes(wanted);
  const matches = wanted === "" ? null : new Set(data.frames.filter(isMatch));
  graph.markMatches(matches);
  functions.show(view, matches);
  byId("matches").textContent = matches === null ? "" : describeMatches(matches);
}

function describeMatches(matches: ReadonlySet<PageFrame>): string {
  const total = totalWhere(view.root, (frame) => matches.has(frame));
  return total === 0 ? "No match" : `Matches ${view.amountAndShare(total)}`;
}

function showView(): void {
  byId("idle-option").hidden = !("idle" in view.measure.selfByCategory);
  document.body.classList.toggle("has-tiers", "jiterpreter" in view.measure.selfByCategory);
  byId("functions-card").hidden = view.functions.length === 0;
  graph.show(view);
  showLegend(view);
  applySearch();
  // A script function has source to show.
  select((view.functions.find(({ frame }) => frame.chunk !== null) ?? view.functions[0])?.frame);
}

function changeView(): void {
  view = chosenView();
  showView();
}

byId("measures").hidden = data.allocations === null;
byId("measures").addEventListener("change", changeView);
hideIdle.addEventListener("change", changeView);
search.addEventListener("input", applySearch);
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.select();
  }
});
showSummary(data);
showView();
if (innerWidth === 0) {
  // A frame may get its size only later, and nothing can be scrolled to before that.
  addEventListener("resize", showView, { once: true });
}

/** The parts of the page that never change. */

function showSummary({ title, health, warnings, tables }: PageData): void {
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
