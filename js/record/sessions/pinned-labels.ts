import type { Lifeline } from "../module/lifeline.js";
import { allocateBytes } from "../module/memory.js";
import { hasProfiler, memoryOf, type ProfilerModule, withCStrings } from "../module/exports.js";
import { checkType } from "../../base/options.js";

const MAX_LABELS = 16;

/** Runs `work` with `labels` pinned in `module`, or plainly if that cannot take them. */
export function withPinnedLabels<Result>(
  { module, lifeline }: { readonly module: object; readonly lifeline: Lifeline },
  labels: unknown,
  work: () => Result,
): Result {
  const entries = checkedEntries(labels);
  checkType("the work to label", work, "function");
  if (!hasProfiler(module) || lifeline.isDead) {
    return work();
  }
  const outer = pin(module, lifeline, entries);
  try {
    return work();
  } finally {
    unpin(module, lifeline, outer);
  }
}

function checkedEntries(labels: unknown): [key: string, value: string][] {
  // A Map has no keys of its own, and so would label nothing.
  if (Object.prototype.toString.call(labels) !== "[object Object]") {
    throw new TypeError('labels must be an object, as in { plugin: "tax" }');
  }
  const entries = Object.entries(labels as Record<string, unknown>);
  if (entries.length > MAX_LABELS) {
    throw new RangeError(`up to ${MAX_LABELS} labels can be pinned, not ${entries.length}`);
  }
  return entries.map(([key, value]) => {
    if (key === "") {
      throw new TypeError("a label's key must not be empty");
    }
    checkType(`the label ${JSON.stringify(key)}`, value, "string", "number", "boolean");
    return [key, String(value)];
  });
}

/** Returns the set that was pinned before. */
function pin(module: ProfilerModule, lifeline: Lifeline, entries: readonly string[][]): number {
  const memory = memoryOf(module);
  return withCStrings(module, (toC) => {
    const texts = Uint32Array.from(entries.flat(), (text) => toC(text));
    const labels = allocateBytes(memory, new Uint8Array(texts.buffer));
    const outer = lifeline.enter(() => module._sp_js_pin(labels, entries.length));
    memory._free(labels);
    return outer;
  });
}

function unpin(module: ProfilerModule, lifeline: Lifeline, outer: number): void {
  if (!lifeline.isDead) {
    lifeline.enter(() => module._sp_js_unpin(outer));
  }
}
