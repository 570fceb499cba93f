import type { RawEvent } from "./event-reader.js";
import {
  decodeCodeSites,
  decodeFunctionCompiled,
  decodeFunctionGivenUp,
  JITERPRETER_PROVIDER,
  JiterpreterEventId,
  type CodeSite,
  type CompiledFunction,
  type GivenUpFunction,
} from "./jiterpreter-events.js";
import { getOrInsert } from "./maps.js";

/** What the jiterpreter did, by code id. It grows with that, so a Profile does not include it. */
export class CompilationLog {
  readonly compiled = new Map<number, CompiledFunction>();
  /** Those that were compiled later on are not among them. */
  readonly givenUp = new Map<number, GivenUpFunction>();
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
    } else if (type.id === JiterpreterEventId.codeSites && this.#sites !== undefined) {
      const { codeId, sites } = decodeCodeSites(payload);
      getOrInsert(this.#sites, codeId, () => []).push(...sites);
    }
  }

  sitesOf(codeId: number): readonly CodeSite[] {
    return this.#sites?.get(codeId) ?? [];
  }
}
