// What attribution needs of the jiterpreter's debug info, whether from a trace or from a dump.

import type { CompilationLog } from "../../trace/model/compilation-log.js";
import type { FlowBlock } from "../../trace/decode/flow-events.js";
import type { CodeSite } from "../../trace/decode/jiterpreter-events.js";
import type { FunctionId } from "../../runtimes/lua/pgo/matching.js";
import { frameNameOf, placeOf } from "../../runtimes/lua/pgo/profile.js";

export interface InlineNode extends FunctionId {
  /** The root has none. */
  readonly call?: {
    readonly parent: InlineNode;
    readonly offset: number;
    readonly line: number;
  };
}

/** One version of one function. */
export interface GeneratedCode {
  /** The compiled function itself is node 0. */
  readonly nodes: ReadonlyMap<number, InlineNode>;
  readonly sites: readonly Pick<CodeSite, "node" | "bytecodeOffset" | "line">[];
}

export interface DebugInfo {
  /** By code id. */
  readonly codes: ReadonlyMap<number, GeneratedCode>;
  /** By function id. */
  readonly instrumented: ReadonlyMap<number, FunctionId>;
  /** By schema. */
  readonly graphs: ReadonlyMap<string, readonly FlowBlock[]>;
}

/** Leaves out code that has no flow graph. */
export function debugInfoIn(log: CompilationLog): DebugInfo {
  const codes = new Map<number, GeneratedCode>();
  for (const compiled of log.compiled.values()) {
    const { codeId, schema } = compiled;
    if (schema !== undefined) {
      const nodes = inlineTree({ ...placeOf(compiled), schema }, log, codeId);
      codes.set(codeId, { nodes, sites: log.sitesOf(codeId) });
    }
  }
  return { codes, instrumented: log.instrumented, graphs: log.flowGraphs() };
}

function inlineTree(root: InlineNode, log: CompilationLog, codeId: number): GeneratedCode["nodes"] {
  const nodes = new Map([[0, root]]);
  for (const inlinee of log.inlineesOf(codeId).values()) {
    const { node, schema, callOffset, callLine } = inlinee;
    const parent = nodes.get(inlinee.parent);
    if (parent !== undefined && schema !== undefined) {
      const call = { parent, offset: callOffset, line: callLine };
      nodes.set(node, { ...placeOf(inlinee), schema, call });
    }
  }
  return nodes;
}

export function combineDebugInfo(trace: DebugInfo, dump: DebugInfo): DebugInfo {
  return {
    codes: new Map([...trace.codes, ...dump.codes]),
    instrumented: new Map([...trace.instrumented, ...dump.instrumented]),
    graphs: new Map([...trace.graphs, ...dump.graphs]),
  };
}

/** A sign that the two are of different runs, whose ids mean different things. */
export function findDisagreement(trace: DebugInfo, dump: DebugInfo): string | undefined {
  const inTrace = functionsByPlace(trace);
  const inDump = functionsByPlace(dump);
  for (const [place, traced] of inTrace) {
    const dumped = inDump.get(place) ?? traced;
    if (frameNameOf(traced) !== frameNameOf(dumped)) {
      return `it has ${frameNameOf(dumped)} where the trace has ${frameNameOf(traced)}`;
    }
    if (traced.schema !== dumped.schema) {
      return `${frameNameOf(traced)} has other code there than in the trace`;
    }
  }
  const sharesNothing = inTrace.size > 0 && ![...inTrace.keys()].some((key) => inDump.has(key));
  return sharesNothing ? "it has none of the trace's functions" : undefined;
}

function functionsByPlace({ codes, instrumented }: DebugInfo): Map<string, FunctionId> {
  const compiled = [...codes].flatMap(([codeId, { nodes }]) =>
    [...nodes].map(([number, node]) => [`code ${codeId} node ${number}`, node] as const),
  );
  const interpreted = [...instrumented].map(([id, each]) => [`function ${id}`, each] as const);
  return new Map<string, FunctionId>([...compiled, ...interpreted]);
}
