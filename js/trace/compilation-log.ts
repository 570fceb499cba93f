import type { RawEvent } from "./event-reader.js";
import {
  decodeCodeSites,
  decodeFunctionCompiled,
  decodeFunctionGivenUp,
  decodeFunctionInlined,
  decodeGuardFailed,
  JITERPRETER_PROVIDER,
  JiterpreterEventId,
  type CodeSite,
  type CompiledFunction,
  type FailedGuard,
  type GivenUpFunction,
  type InlinedFunction,
} from "./jiterpreter-events.js";
import { getOrInsert } from "./maps.js";

/** What the jiterpreter did, by code id. It grows with that, so a Profile does not include it. */
export class CompilationLog {
  readonly compiled = new Map<number, CompiledFunction>();
  /** Those that were compiled later on are not among them. */
  readonly givenUp = new Map<number, GivenUpFunction>();
  /** The latest count of each. */
  readonly failedGuards = new Map<string, FailedGuard>();
  readonly #inlinees = new Map<number, Map<number, InlinedFunction>>();
  readonly #sites: Map<number, CodeSite[]> | undefined;

  constructor(options: { readonly keepsSites?: boolean } = {}) {
    this.#sites = options.keepsSites ? new Map() : undefined;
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
    } else if (type.id === JiterpreterEventId.codeSites && this.#sites !== undefined) {
      const { codeId, sites } = decodeCodeSites(payload);
      getOrInsert(this.#sites, codeId, () => []).push(...sites);
    }
  }

  /** By node, parents first. */
  inlineesOf(codeId: number): ReadonlyMap<number, InlinedFunction> {
    return this.#inlinees.get(codeId) ?? new Map();
  }

  /** By rising wasm offset. */
  sitesOf(codeId: number): readonly CodeSite[] {
    return (this.#sites?.get(codeId) ?? []).toSorted((a, b) => a.wasmOffset - b.wasmOffset);
  }
}
