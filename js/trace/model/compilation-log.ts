import { JITERPRETER_PROVIDER } from "../../base/options.js";
import type { RawEvent } from "../decode/event-reader.js";
import { decodeFlowGraph, type FlowBlock } from "../decode/flow-events.js";
import {
  decodeCodeSites,
  decodeFunctionCompiled,
  decodeFunctionGivenUp,
  decodeFunctionInlined,
  decodeInstrumentedFunction,
  decodeGuardFailed,
  JiterpreterEventId,
  type CodeSite,
  type CompiledFunction,
  type FailedGuard,
  type GivenUpFunction,
  type InlinedFunction,
  type InstrumentedFunction,
} from "../decode/jiterpreter-events.js";
import { getOrInsert, sumOf } from "../../base/maps.js";

/** What the jiterpreter did, by code id. It grows with that, so a Profile does not include it. */
export class CompilationLog {
  readonly compiled = new Map<number, CompiledFunction>();
  /** Those that were compiled later on are not among them. */
  readonly givenUp = new Map<number, GivenUpFunction>();
  /** The latest count of each. */
  readonly failedGuards = new Map<string, FailedGuard>();
  /** By the id that the interpreter's branch records use. */
  readonly instrumented = new Map<number, InstrumentedFunction>();
  readonly #inlinees = new Map<number, Map<number, InlinedFunction>>();
  readonly #keepsSites: boolean;
  readonly #sites = new Map<number, CodeSite[]>();
  /** By schema, and then by first block. */
  readonly #graphPieces = new Map<string, Map<number, FlowBlock[]>>();

  /** With `keepsSites` it also keeps flow graphs. */
  constructor(options: { readonly keepsSites?: boolean } = {}) {
    this.#keepsSites = options.keepsSites ?? false;
  }

  /** Takes any event, and ignores those of other providers. */
  add({ type, payload }: RawEvent): void {
    if (type.provider !== JITERPRETER_PROVIDER) {
      return;
    }
    if (type.id === JiterpreterEventId.functionCompiled) {
      const compiled = decodeFunctionCompiled(payload);
      this.compiled.set(compiled.codeId, compiled);
      this.givenUp.delete(compiled.codeId);
    } else if (type.id === JiterpreterEventId.functionGivenUp) {
      const givenUp = decodeFunctionGivenUp(payload);
      this.givenUp.set(givenUp.codeId, givenUp);
    } else if (type.id === JiterpreterEventId.functionInlined) {
      const inlinee = decodeFunctionInlined(payload);
      getOrInsert(this.#inlinees, inlinee.codeId, () => new Map()).set(inlinee.node, inlinee);
    } else if (type.id === JiterpreterEventId.guardFailed) {
      const failed = decodeGuardFailed(payload);
      const { codeId, node, bytecodeOffset, guard } = failed;
      this.failedGuards.set([codeId, node, bytecodeOffset, guard].join(), failed);
    } else if (type.id === JiterpreterEventId.codeSites && this.#keepsSites) {
      const { codeId, sites } = decodeCodeSites(payload);
      getOrInsert(this.#sites, codeId, () => []).push(...sites);
    } else if (type.id === JiterpreterEventId.flowGraph && this.#keepsSites) {
      const { schema, firstBlock, blocks } = decodeFlowGraph(payload);
      getOrInsert(this.#graphPieces, schema, () => new Map()).set(firstBlock, blocks);
    } else if (type.id === JiterpreterEventId.functionInstrumented) {
      const instrumented = decodeInstrumentedFunction(payload);
      this.instrumented.set(instrumented.codeId, instrumented);
    }
  }

  /** By node, parents first. */
  inlineesOf(codeId: number): ReadonlyMap<number, InlinedFunction> {
    return this.#inlinees.get(codeId) ?? new Map();
  }

  /** By rising wasm offset. */
  sitesOf(codeId: number): readonly CodeSite[] {
    return (this.#sites.get(codeId) ?? []).toSorted((a, b) => a.wasmOffset - b.wasmOffset);
  }

  /** By schema. One that lost events have left incomplete is not among them. */
  flowGraphs(): Map<string, FlowBlock[]> {
    const inlinees = [...this.#inlinees.values()].flatMap((byNode) => [...byNode.values()]);
    const functions = [...this.compiled.values(), ...inlinees, ...this.instrumented.values()];
    const sizes = new Map(functions.map(({ schema, instructions }) => [schema, instructions]));
    return new Map(
      [...this.#graphPieces]
        .map(([schema, pieces]) => [schema, joined(pieces)] as const)
        .filter(([schema, blocks]) => sumOf(blocks, ({ size }) => size) === sizes.get(schema)),
    );
  }
}

function joined(piecesByFirstBlock: ReadonlyMap<number, FlowBlock[]>): FlowBlock[] {
  const blocks: FlowBlock[] = [];
  let piece = piecesByFirstBlock.get(0);
  while (piece !== undefined && piece.length > 0) {
    piece.forEach((block) => blocks.push(block));
    piece = piecesByFirstBlock.get(blocks.length);
  }
  return blocks;
}
