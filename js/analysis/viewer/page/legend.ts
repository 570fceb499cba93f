import type { Category } from "../page-data.js";
import { byId, element, swatch } from "./dom.js";
import type { View } from "./view.js";

export const CATEGORY_NAMES: Record<Category, string> = {
  interpreter: "Interpreter",
  jiterpreter: "Jiterpreter",
  native: "C and host",
  collector: "Collector",
  compile: "Compiling",
  scope: "Scope",
  foreign: "Other runtime",
  idle: "Idle",
  other: "Other",
  type: "Object type",
};

/** Lists the colours in use, each with its share of self time or bytes. */
export function showLegend(view: View): void {
  const { unit, selfByCategory } = view.measure;
  const items = (Object.keys(CATEGORY_NAMES) as Category[])
    .filter((category) => (category === "type" ? unit === "bytes" : category in selfByCategory))
    .filter((category) => category !== "idle" || !view.hidesIdle)
    .map((category) => {
      const share = category === "type" ? "" : ` ${view.share(selfByCategory[category] ?? 0)}`;
      const name = CATEGORY_NAMES[category];
      return element("li", "", swatch(category), name, element("span", "note", share));
    });
  byId("legend").replaceChildren(...items);
}
