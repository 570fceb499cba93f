import type { PageData } from "../../page-data.js";
import type { Range } from "./measure.js";

export const ALL_TIME: Range = { fromMs: -Infinity, toMs: Infinity };

/** Which samples count: those in the range that have the label. */
export interface Selection {
  readonly range?: Range;
  /** An index in `PageData.labels`. */
  readonly label?: number;
}

export const EVERYTHING: Selection = {};

export function isEverything({ range, label }: Selection): boolean {
  return range === undefined && label === undefined;
}

/** For each set of labels, 1 if the selection lets it through. */
export function selectedLabelSets({ label }: Selection, sets: PageData["labelSets"]): Uint8Array {
  const flags = new Uint8Array(sets.length);
  if (label === undefined) {
    return flags.fill(1);
  }
  sets.forEach((set, index) => (flags[index] = Number(set.includes(label))));
  return flags;
}
