import { parseDotNetName } from "../../../trace/model/dotnet-names.js";
import type { Category, Measure, PageFrame } from "../page-data.js";

/** A function at one place in the call tree. */
export interface Call {
  readonly frame: PageFrame;
  readonly parent: Call | null;
  /** Largest first. */
  children: Call[];
  readonly self: number;
  total: number;
  /** The part of `total` during which this function ran as generated code. */
  readonly compiled: number;
}

const ROOT_FRAME: PageFrame = { name: "all", category: "other", chunk: null, definedLine: 0 };

export function itemAt<Item>(items: readonly Item[], index: number): Item {
  const item = items[index];
  if (item === undefined) {
    throw new Error("the page's data is damaged");
  }
  return item;
}

/** Returns the root. */
export function unpackCalls(measure: Measure, frames: readonly PageFrame[]): Call {
  const root = { frame: ROOT_FRAME, parent: null, children: [], self: 0, total: 0, compiled: 0 };
  const calls: Call[] = [root];
  for (const [parentIndex, frameIndex, self, compiled] of measure.calls) {
    const parent = itemAt(calls, parentIndex);
    const frame = itemAt(frames, frameIndex);
    const call = { frame, parent, children: [], self, total: self, compiled };
    parent.children.push(call);
    calls.push(call);
  }
  for (const call of calls.reverse()) {
    call.children.sort((a, b) => b.total - a.total);
    if (call.parent !== null) {
      call.parent.total += call.total;
    }
  }
  return root;
}

/** .NET's names begin with a module and a namespace, which would fill a narrow box or cell. */
export function shortName({ name, category }: PageFrame): string {
  if (category !== "foreign") {
    return name;
  }
  const { path, parameters } = parseDotNetName(name);
  return parameters === "" ? name : path.slice(-2).join(".") + parameters;
}

export function categoryOf({ frame, compiled, total }: Call): Category {
  return compiled > total / 2 ? "jiterpreter" : frame.category;
}

/** Sums the totals of the calls that have a key. One below another of its key is not added again. */
function totalsBy<Key>(root: Call, keyOf: (call: Call) => Key | undefined): Map<Key, number> {
  const totals = new Map<Key, number>();
  const openKeys = new Set<Key>();
  // A loop, since a trace may hold stacks deeper than the browser's own.
  const steps: (Call | { closes: Key })[] = [...root.children];
  for (let step = steps.pop(); step !== undefined; step = steps.pop()) {
    if ("closes" in step) {
      openKeys.delete(step.closes);
      continue;
    }
    const key = keyOf(step);
    if (key !== undefined && !openKeys.has(key)) {
      totals.set(key, (totals.get(key) ?? 0) + step.total);
      openKeys.add(key);
      steps.push({ closes: key });
    }
    step.children.forEach((child) => steps.push(child));
  }
  return totals;
}

export function totalWhere(root: Call, isWanted: (frame: PageFrame) => boolean): number {
  return totalsBy(root, ({ frame }) => isWanted(frame) || undefined).get(true) ?? 0;
}

export function callersOf(root: Call, frame: PageFrame): Map<PageFrame, number> {
  return totalsBy(root, (call) =>
    call.frame === frame && call.parent !== root ? call.parent?.frame : undefined,
  );
}

export function calleesOf(root: Call, frame: PageFrame): Map<PageFrame, number> {
  return totalsBy(root, (call) => (call.parent?.frame === frame ? call.frame : undefined));
}
