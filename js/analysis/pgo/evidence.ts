// What the traces have shown of each function so far. Inlined copies all add to the same record.

import { getOrInsert } from "../../base/maps.js";
import type { DebugInfo } from "./debug-info.js";
import { buildFlowGraph, type FlowGraph, type GraphBlock } from "./flow-graph.js";
import { isSchema, MAX_POSITION } from "../../runtimes/lua/pgo/format-functions.js";
import { type FunctionId, keyOf } from "../../runtimes/lua/pgo/matching.js";
import { placeOf } from "../../runtimes/lua/pgo/profile.js";

export class Tally<Key> extends Map<Key, number> {
  add(key: Key, amount: number): void {
    this.set(key, this.of(key) + amount);
  }

  of(key: Key): number {
    return this.get(key) ?? 0;
  }
}

export class FunctionEvidence {
  /** How many traces saw it run. */
  traces = 0;
  /** Of the instructions that have a site. */
  readonly linesByOffset = new Map<number, number>();
  /** How often a block jumped or returned. */
  readonly taken = new Tally<GraphBlock>();
  /** How often a block with two ways went onward. */
  readonly notTaken = new Tally<GraphBlock>();
  /** How often a call never got beyond a block: it failed there, or waited there for ever. */
  readonly abandoned = new Tally<GraphBlock>();
  readonly msByLine = new Tally<number>();
  /** Without inlinee attribution, what happened in the inlinees that a block calls. */
  readonly inlinedBranches = new Tally<GraphBlock>();
  readonly inlinedMs = new Tally<GraphBlock>();

  constructor(
    readonly id: FunctionId,
    readonly graph: FlowGraph,
  ) {}

  get hasBranches(): boolean {
    return (
      this.taken.size + this.notTaken.size + this.abandoned.size + this.inlinedBranches.size > 0
    );
  }

  get hasSamples(): boolean {
    return this.msByLine.size + this.inlinedMs.size > 0;
  }

  /** A site knows best, as functions that are laid out differently can share a flow graph. */
  lineOf({ offset, relativeLine }: GraphBlock): number {
    const line = this.linesByOffset.get(offset) ?? this.id.definedLine + relativeLine;
    return Math.min(Math.max(line, 0), MAX_POSITION);
  }
}

export class Evidence {
  readonly #functions = new Map<string, FunctionEvidence>();

  /** Undefined if `info` has no sound flow graph for the function. */
  of(id: FunctionId, info: DebugInfo): FunctionEvidence | undefined {
    const { definedLine, definedColumn = 0, schema } = id;
    const key = keyOf(id);
    const isSound =
      isSchema(schema) &&
      [definedLine, definedColumn].every((position) => position >= 0 && position <= MAX_POSITION);
    const graph = this.#functions.get(key)?.graph ?? buildFlowGraph(info.graphs.get(schema) ?? []);
    if (!isSound || graph === undefined) {
      return undefined;
    }
    const create = (): FunctionEvidence => new FunctionEvidence({ ...placeOf(id), schema }, graph);
    return getOrInsert(this.#functions, key, create);
  }

  /** Those that were seen to run. */
  functions(): FunctionEvidence[] {
    return [...this.#functions.values()].filter((each) => each.hasBranches || each.hasSamples);
  }
}
