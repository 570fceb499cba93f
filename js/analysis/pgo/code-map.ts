// Finds the function, inlined or not, that a branch record or a sampled stack was in.

import { scriptFrameName } from "../../base/frame-names.js";
import { getOrInsert } from "../../base/maps.js";
import { frameNameOf } from "../../runtimes/lua/pgo/profile.js";
import type { BranchRecord } from "../../trace/decode/flow-events.js";
import type { Frame, Location } from "../../trace/model/profile.js";
import type { DebugInfo, InlineNode } from "./debug-info.js";
import type { Evidence, FunctionEvidence } from "./evidence.js";
import { blockAt, type GraphBlock } from "./flow-graph.js";

const SITES_PER_NODE = 10_000;
const COMPILED_TIER = 1;
/** Well above what the jiterpreter does. It bounds the work on a damaged inline tree. */
const DEEPEST_INLINING = 16;

export interface BlockPlace {
  readonly evidence: FunctionEvidence;
  readonly block: GraphBlock;
}

export interface BranchPlace extends BlockPlace {
  /** For an inlinee, the call in the compiled function itself that leads to it. */
  readonly outermostCall: BlockPlace | undefined;
  /** The call never got beyond the block. */
  readonly isAbandoned: boolean;
}

interface KnownNode {
  readonly evidence: FunctionEvidence;
  readonly outermostCall: BlockPlace | undefined;
  /** As a sampled stack shows it, from the compiled function down. */
  readonly path: string;
  readonly depth: number;
}

export class CodeMap {
  /** By a branch record's owner, and then by node. */
  readonly #owners = new Map<number, Map<number, KnownNode>>();
  /** By name and line, and then by column. */
  readonly #functionsByFrame = new Map<string, Map<number, Set<FunctionEvidence>>>();
  readonly #outermostCallsByPath = new Map<string, BlockPlace | undefined>();

  constructor(info: DebugInfo, evidence: Evidence) {
    const known = new Map<InlineNode, KnownNode>();
    const addNode = (owner: number, number: number, node: InlineNode): void => {
      const described = describeNode(node, evidence.of(node, info), known);
      if (described !== undefined) {
        known.set(node, described);
        getOrInsert(this.#owners, owner, () => new Map()).set(number, described);
        const byColumn = getOrInsert(
          this.#functionsByFrame,
          frameNameOf(node),
          () => new Map<number, Set<FunctionEvidence>>(),
        );
        getOrInsert(byColumn, node.definedColumn ?? 0, () => new Set()).add(described.evidence);
        this.#outermostCallsByPath.set(described.path, described.outermostCall);
      }
    };

    info.instrumented.forEach((id, functionId) => addNode(-functionId, 0, id));
    for (const [codeId, { nodes, sites }] of info.codes) {
      nodes.forEach((node, number) => addNode(codeId, number, node));
      for (const { node, bytecodeOffset, line } of sites) {
        this.#owners.get(codeId)?.get(node)?.evidence.linesByOffset.set(bytecodeOffset, line);
      }
    }
  }

  placeOfBranch({ owner, position }: BranchRecord): BranchPlace | undefined {
    const number = owner > 0 ? Math.floor(position / SITES_PER_NODE) : 0;
    const node = this.#owners.get(owner)?.get(number);
    if (node === undefined) {
      return undefined;
    }
    const { evidence, outermostCall } = node;
    const { instructions } = evidence.graph;
    const isAbandoned = owner < 0 && position >= instructions;
    const offset = position - (isAbandoned ? instructions : number * SITES_PER_NODE);
    const block = blockAt(evidence.graph, offset);
    return block && { evidence, block, outermostCall, isAbandoned };
  }

  /** Undefined also if several functions have that frame, as in a trace that has no columns. */
  functionOf({ frame }: Location): FunctionEvidence | undefined {
    const byColumn = this.#functionsByFrame.get(lineNameOf(frame));
    const [only, another] = byColumn?.get(frame.definedColumn) ?? byColumn?.get(0) ?? [];
    return another === undefined ? only : undefined;
  }

  /** If the last of a stack's frames was inlined, the call in the compiled function itself. */
  outermostCallOf(stack: readonly Location[]): BlockPlace | undefined {
    let outermost: BlockPlace | undefined;
    let path: string | undefined;
    for (const { frame, line, tier } of stack.slice(-DEEPEST_INLINING).toReversed()) {
      if (tier !== COMPILED_TIER) {
        break;
      }
      path = path === undefined ? lineNameOf(frame) : pathThrough(lineNameOf(frame), line, path);
      outermost = this.#outermostCallsByPath.get(path) ?? outermost;
    }
    return outermost;
  }
}

function lineNameOf({ functionName, chunk, definedLine }: Frame): string {
  return scriptFrameName(functionName, chunk ?? "", definedLine);
}

function describeNode(
  node: InlineNode,
  evidence: FunctionEvidence | undefined,
  known: ReadonlyMap<InlineNode, KnownNode>,
): KnownNode | undefined {
  if (evidence === undefined || node.call === undefined) {
    return evidence && { evidence, outermostCall: undefined, path: frameNameOf(node), depth: 1 };
  }
  const parent = known.get(node.call.parent);
  const block = parent && blockAt(parent.evidence.graph, node.call.offset);
  if (parent === undefined || block === undefined || parent.depth >= DEEPEST_INLINING) {
    return undefined;
  }
  return {
    evidence,
    outermostCall: parent.outermostCall ?? { evidence: parent.evidence, block },
    path: pathThrough(parent.path, node.call.line, frameNameOf(node)),
    depth: parent.depth + 1,
  };
}

/** No name holds a NUL. */
function pathThrough(callers: string, callLine: number, callees: string): string {
  return `${callers}\0${callLine}\0${callees}`;
}
