import type { PageData, PageFrame } from "../page-data.js";
import { totalWhere } from "./calls.js";
import { showDetails } from "./details.js";
import { byId } from "./dom.js";
import { FlameGraph } from "./flame-graph.js";
import { FunctionTable } from "./function-table.js";
import { showLegend } from "./legend.js";
import { showSummary } from "./summary.js";
import { View } from "./view.js";
import "./style.css";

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
