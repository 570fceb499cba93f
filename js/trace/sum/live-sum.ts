import { getOrInsert, sumOf } from "../../base/maps.js";
import { HeapLog } from "../model/heap-log.js";
import type {
  AllocationSample,
  AllocationStack,
  LiveAllocations,
  Profile,
} from "../model/profile.js";
import type { NodeResolver } from "../model/symbols.js";
import { LatestOfRecordings } from "./latest.js";
import type { NodeFinder } from "./stack-table.js";

const NUMBERS_PER_STACK = 4;
type Row = [type: number, node: number, bytes: number, objects: number];

interface Census extends Pick<LiveAllocations, "intervalBytes" | "samples" | "isExact"> {
  /** A `Row` for each stack. Each recording has a census until the end, so it is kept small. */
  readonly rows: Float64Array;
}

interface Survivor extends Omit<AllocationSample, "stack"> {
  readonly type: string;
  readonly node: number;
}

/** Adds up what was live at the end of each recording. */
export class LiveSum {
  readonly #censuses = new LatestOfRecordings<Census>();
  readonly #numbersByType = new Map<string, number>();
  /** Moments are on one axis only within a recording, so these are given up at the second. */
  #survivors: readonly Survivor[] = [];

  add(profile: Profile, nodeOf: NodeFinder): void {
    if (profile.live === null) {
      return;
    }
    const { intervalBytes, samples, isExact, stacks, survivors } = profile.live;
    const types = this.#numbersByType;
    const nodes = new Map(stacks.map((stack) => [stack, nodeOf(stack)]));
    const rows = Float64Array.from(
      [...nodes].flatMap(([{ type, bytes, objects }, node]): Row => {
        return [getOrInsert(types, type, () => types.size), node, bytes, objects];
      }),
    );
    const isLatest = this.#censuses.add(profile, { intervalBytes, samples, isExact, rows });
    if (this.#censuses.size > 1) {
      this.#survivors = [];
    } else if (isLatest) {
      this.#survivors = survivors.map(({ stack, atMs, ...sample }) => ({
        ...sample,
        atMs: profile.originMs + atMs,
        type: stack.type,
        node: nodes.get(stack) as number,
      }));
    }
  }

  finish(resolver: NodeResolver): LiveAllocations | null {
    const censuses = this.#censuses.all();
    const types = [...this.#numbersByType.keys()];
    const totals = new HeapLog();
    let intervalBytes = 0;
    for (const census of censuses) {
      intervalBytes = Math.max(intervalBytes, census.intervalBytes);
      for (let at = 0; at < census.rows.length; at += NUMBERS_PER_STACK) {
        const [type, node, bytes, objects] = [
          ...census.rows.subarray(at, at + NUMBERS_PER_STACK),
        ] as Row;
        totals.addAmount({ type: types[type] as string, bytes, objects }, node);
      }
    }
    const survivors = censuses.length === 1 ? this.#survivors : [];
    const indexes = survivors.map(({ type, node }) => totals.indexOf(type, node));
    totals.samples = sumOf(censuses, ({ samples }) => samples);
    const allocations = totals.allocations(resolver, intervalBytes);
    return (
      allocations && {
        ...allocations,
        isExact: censuses.every(({ isExact }) => isExact),
        survivors: survivors.map(({ atMs, bytes, objects, labels }, index) => {
          const stack = allocations.stacks[indexes[index] ?? 0] as AllocationStack;
          return { stack, atMs, bytes, objects, labels };
        }),
      }
    );
  }
}
