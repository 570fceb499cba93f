import { formatShare } from "../format.js";
import { categoryOf, type Call } from "./calls.js";
import { byId, element, swatch } from "./dom.js";
import { CATEGORY_NAMES } from "./legend.js";
import type { View } from "./view.js";

const GAP_PIXELS = 14;

export function showTooltip(call: Call, view: View, { clientX, clientY }: MouseEvent): void {
  const tooltip = byId("tooltip");
  const self = call.self > 0 ? `, self ${view.amountAndShare(call.self)}` : "";
  tooltip.replaceChildren(
    element("strong", "name", call.frame.name),
    element("div", "", `Total ${view.amountAndShare(call.total)}${self}`),
  );
  if (call !== view.root) {
    tooltip.append(element("div", "note", swatch(categoryOf(call)), describeCategory(call)));
  }
  tooltip.hidden = false;

  const { clientWidth, clientHeight } = document.documentElement;
  const left = Math.min(clientX + GAP_PIXELS, clientWidth - tooltip.offsetWidth - GAP_PIXELS);
  const below = clientY + GAP_PIXELS;
  const fitsBelow = below + tooltip.offsetHeight <= clientHeight;
  const top = fitsBelow ? below : clientY - GAP_PIXELS - tooltip.offsetHeight;
  tooltip.style.translate = `${Math.max(left, 0)}px ${Math.max(top, 0)}px`;
}

export function hideTooltip(): void {
  byId("tooltip").hidden = true;
}

function describeCategory({ frame, compiled, total }: Call): string {
  if (compiled === 0) {
    return CATEGORY_NAMES[frame.category];
  }
  const interpreted = formatShare(Math.max(total - compiled, 0), total);
  return `Jiterpreter ${formatShare(compiled, total)}, interpreter ${interpreted}`;
}
