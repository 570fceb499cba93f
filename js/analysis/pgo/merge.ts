import { groupBy, sumOf } from "../../base/maps.js";
import {
  ANONYMOUS,
  FunctionIndex,
  haveSameGraph,
  keyOf,
  pairFunctions,
} from "../../runtimes/lua/pgo/matching.js";
import {
  OPERAND_TYPES,
  PGO_SOURCES,
  type CallCounts,
  type PgoFunction,
  type OperandCounts,
  type PgoProfile,
} from "../../runtimes/lua/pgo/profile.js";

/** So that merging run after run does not let a call's list grow without end. */
const MOST_CALL_TARGETS = 8;

export interface MergedPgoProfile {
  readonly pgoProfile: PgoProfile;
  /** The old records that were dropped, because their function has changed. */
  readonly stale: PgoFunction[];
}

/** Adds the counts of a new run to those of earlier ones. */
export function mergePgoProfiles(old: PgoProfile, fresh: PgoProfile): MergedPgoProfile {
  const oldFunctions = foldRepeats(old.functions);
  const freshFunctions = foldRepeats(fresh.functions);
  const oldIndex = new FunctionIndex(oldFunctions);
  const freshIndex = new FunctionIndex(freshFunctions);
  const partners = pairFunctions(freshFunctions, oldFunctions);
  const shiftedChunks = chunksThatShifted(partners);

  const kept = new Set(oldFunctions);
  const stale: PgoFunction[] = [];
  const updated = freshFunctions.map((each) => {
    const partner = partners.get(each);
    if (partner !== undefined && haveSameGraph(partner, each)) {
      kept.delete(partner);
      return { ...addCounts(partner, each), runs: (partner.runs ?? 1) + (each.runs ?? 1) };
    }
    const outdated = oldIndex.outdatedBy(each, { hasFileShifted: shiftedChunks.has(each.chunk) });
    const dropped = partner ?? (outdated && !freshIndex.find(outdated) ? outdated : undefined);
    if (dropped !== undefined && kept.delete(dropped)) {
      stale.push(dropped);
    }
    return each;
  });

  const sources = oldFunctions.length > stale.length ? [old.source, fresh.source] : [fresh.source];
  const source = PGO_SOURCES.findLast((each) => sources.includes(each)) ?? fresh.source;
  return { pgoProfile: { source, functions: [...updated, ...kept] }, stale };
}

/** Anonymous twins are no sign of it, since each run may have called another of them. */
function chunksThatShifted(partners: ReadonlyMap<PgoFunction, PgoFunction>): Set<string> {
  const moved = [...partners].filter(
    ([fresh, old]) => fresh.name !== ANONYMOUS && fresh.definedLine !== old.definedLine,
  );
  return new Set(moved.map(([{ chunk }]) => chunk));
}

/** One record for each function, though its chunk may have been loaded many times. */
export function foldRepeats(functions: readonly PgoFunction[]): PgoFunction[] {
  const repeats = groupBy(functions, keyOf);
  return [...repeats.values()].map((records) =>
    records.reduce((sum, each) => (haveSameGraph(sum, each) ? addCounts(sum, each) : each)),
  );
}

function addCounts(old: PgoFunction, fresh: PgoFunction): PgoFunction {
  const hints = fresh.hints ?? old.hints;
  return {
    ...fresh,
    entries: old.entries + fresh.entries,
    blocks: addInOrder(old.blocks, fresh.blocks),
    edges: addInOrder(old.edges, fresh.edges),
    operands: addOperands([...old.operands, ...fresh.operands]),
    calls: addCalls([...old.calls, ...fresh.calls]),
    ...(hints && { hints }),
  };
}

function addInOrder<Item extends { count: number }>(
  old: readonly Item[],
  fresh: readonly Item[],
): Item[] {
  return fresh.map((item, index) => ({ ...item, count: item.count + (old[index]?.count ?? 0) }));
}

function addOperands(operands: readonly OperandCounts[]): OperandCounts[] {
  const groups = [...groupBy(operands, ({ offset, operand }) => 2 * offset + operand)];
  return groups
    .sort(([a], [b]) => a - b)
    .map(([place, group]) => {
      const totals = OPERAND_TYPES.map(
        (type) => [type, sumOf(group, ({ counts }) => counts[type] ?? 0)] as const,
      );
      const counts = Object.fromEntries(totals.filter(([, count]) => count > 0));
      return { offset: Math.floor(place / 2), operand: place % 2, counts };
    });
}

function addCalls(calls: readonly CallCounts[]): CallCounts[] {
  const groups = [...groupBy(calls, ({ offset }) => offset)];
  return groups
    .sort(([a], [b]) => a - b)
    .map(([offset, group]) => {
      const listed = group.flatMap(({ targets }) => targets);
      const targets = [...groupBy(listed, ({ name }) => name)]
        .map(([name, namesakes]) => ({ name, count: sumOf(namesakes, ({ count }) => count) }))
        .sort((a, b) => b.count - a.count);
      const unlisted = sumOf(targets.splice(MOST_CALL_TARGETS), ({ count }) => count);
      return { offset, targets, others: sumOf(group, ({ others }) => others) + unlisted };
    });
}
