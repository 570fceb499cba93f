import { FrameTree } from "../export/frame-tree.js";
import type { Numbering } from "../export/numbering.js";
import type { WeighedStack } from "../export/stacks.js";
import { getOrInsert } from "../../base/maps.js";
import type { Frame, Location } from "../../trace/model/profile.js";
import { ranked, tallyFrames } from "../../trace/query/tally.js";
import type { SourceTable } from "./pack-sources.js";
import type { Category, LineRow, Measure, PackedCall, Unit } from "./page-data.js";

/** Keeps a page to a few megabytes, and quick. */
export const MAX_CALLS = 300_000;

/** Ends a stack for which the call tree has no room. */
export const NOT_SHOWN: Frame = {
  name: "[not shown]",
  kind: "bracketed",
  functionName: "[not shown]",
  chunk: null,
  definedLine: 0,
  definedColumn: 0,
  sourceHash: null,
};

const BRACKETED_CATEGORIES = new Map<string, Category>([
  ["[gc]", "collector"],
  ["[compile]", "compile"],
  ["[idle]", "idle"],
]);

export function categoryOf(frame: Frame, tier = 0): Category {
  switch (frame.kind) {
    case "script":
      return tier === 0 ? "interpreter" : "jiterpreter";
    case "bracketed":
      return "isType" in frame ? "type" : (BRACKETED_CATEGORIES.get(frame.name) ?? "other");
    default:
      return frame.kind;
  }
}

export function packMeasure(
  stacks: readonly WeighedStack[],
  unit: Unit,
  frames: Numbering<Frame>,
  sources: SourceTable,
): Measure {
  // A type is a box in the graph, but its bytes are the self bytes of the function above it.
  const functionStacks = stacks.map((stack) => ({
    amount: stack.amount,
    get locations() {
      return stack.locations.filter(({ frame }) => !("isType" in frame));
    },
  }));
  const functions = ranked(tallyFrames(functionStacks, ({ amount }) => amount)).map(
    ([frame, { self, total }]) => ({ frame: frames.numberOf(frame), self, total }),
  );
  return {
    unit,
    calls: packCalls(stacks, frames),
    functions,
    lines: tallySourceLines(stacks, frames, sources),
    selfByCategory: tallyCategories(functionStacks),
  };
}

/** The heaviest stacks go in first, so that only light ones can find the tree full. */
function packCalls(stacks: readonly WeighedStack[], frames: Numbering<Frame>): PackedCall[] {
  const tree = new FrameTree(() => ({ self: 0, compiled: 0 }));
  for (const { locations, amount } of stacks.toSorted((a, b) => b.amount - a.amount)) {
    let node = tree.root;
    for (const { frame, tier } of locations) {
      if (tree.nodes.length > MAX_CALLS && !tree.has(node, frame)) {
        node = tree.child(node, NOT_SHOWN);
        break;
      }
      node = tree.child(node, frame);
      node.data.compiled += categoryOf(frame, tier) === "jiterpreter" ? amount : 0;
    }
    node.data.self += amount;
  }
  return tree.nodes.flatMap(({ parent, frame, data }): PackedCall[] =>
    parent === null || frame === null
      ? []
      : [[parent.id, frames.numberOf(frame), shortened(data.self), shortened(data.compiled)]],
  );
}

/** Sums of floats have 17 digits, which would be most of the page. */
function shortened(amount: number): number {
  return Number(amount.toPrecision(8));
}

function tallySourceLines(
  stacks: readonly WeighedStack[],
  frames: Numbering<Frame>,
  sources: SourceTable,
): LineRow[] {
  const rowsByPlace = new Map<string, LineRow>();
  const rowsByLocation = new Map<Location, LineRow>();
  const createRow = (location: Location): LineRow => {
    const { frame, line } = location;
    const source = sources.indexOf(location);
    const emptyRow = { source, line, self: 0, total: 0, frames: [] };
    const row = getOrInsert(rowsByPlace, `${source}:${line}`, (): LineRow => emptyRow);
    row.frames.push(frames.numberOf(frame));
    return row;
  };

  for (const { locations, amount } of stacks) {
    const rows = locations
      .filter(({ frame, line }) => frame.chunk !== null && line > 0)
      .map((location) => getOrInsert(rowsByLocation, location, () => createRow(location)));
    new Set(rows).forEach((row) => (row.total += amount));
    const innermost = rows.at(-1);
    if (innermost !== undefined) {
      innermost.self += amount;
    }
  }
  return [...rowsByPlace.values()];
}

/** A category that is never at a leaf has 0, so that the legend still lists it. */
function tallyCategories(stacks: readonly WeighedStack[]): Measure["selfByCategory"] {
  const amounts: Measure["selfByCategory"] = {};
  for (const { locations, amount } of stacks) {
    locations.forEach(({ frame, tier }, depth) => {
      const category = categoryOf(frame, tier);
      amounts[category] = (amounts[category] ?? 0) + (depth === locations.length - 1 ? amount : 0);
    });
  }
  return amounts;
}
