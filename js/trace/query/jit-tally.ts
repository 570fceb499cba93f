import { type Definition, nameWithColumn } from "../../base/frame-names.js";
import { getOrInsert, groupBy } from "../../base/maps.js";
import type { HotFunction } from "../decode/jiterpreter-events.js";
import type { CompilationLog } from "../model/compilation-log.js";
import type { Profile } from "../model/profile.js";
import { LatestOfRecordings } from "../sum/latest.js";

/** Definitions are the original ones, where there is a source map. */
interface Code {
  readonly definition: Definition;
  readonly instructions: number;
}

interface Compiled extends Code {
  readonly trigger: string;
  readonly module: string;
  readonly wasmBytes: number;
}

interface Inlined {
  readonly definition: Definition;
  readonly into: Definition;
  calls: number;
}

interface Guard {
  readonly definition: Definition;
  readonly line: number;
  readonly guard: string;
  readonly into: Definition;
}

/** What the jiterpreter did in one trace or many. Code that many have compiled alike is one row. */
export class JitTally {
  readonly compiled = new Map<string, Compiled>();
  readonly givenUp = new Map<string, Code & { readonly reason: string }>();
  readonly inlined = new Map<string, Inlined>();
  readonly #guards = new Map<string, Guard>();
  readonly #failures = new LatestOfRecordings<{ guard: Guard; count: number }>();

  add(log: CompilationLog, profile: Profile): this {
    const definitionOf = (code: HotFunction): Definition =>
      profile.originals.definitionOf(generatedOf(code));
    const codeOf = (code: HotFunction): Code => ({
      definition: definitionOf(code),
      instructions: code.instructions,
    });
    const compiled = [...log.compiled.values()].map((code) => ({
      ...codeOf(code),
      trigger: code.trigger,
      module: code.moduleName,
      wasmBytes: code.bodySize,
    }));
    const givenUp = [...log.givenUp.values()].map((code) => ({
      ...codeOf(code),
      reason: code.reason,
    }));
    addNew(this.compiled, compiled, ({ trigger }) => trigger);
    addNew(this.givenUp, givenUp, ({ reason }) => reason);
    for (const code of log.compiled.values()) {
      const inlinees = [...log.inlineesOf(code.codeId).values()];
      this.#addInlinees(inlinees.map(definitionOf), definitionOf(code));
    }
    this.#addFailures(log, profile, definitionOf);
    return this;
  }

  failedGuards(): Map<Guard, number> {
    const failures = new Map<Guard, number>();
    for (const { guard, count } of this.#failures.all()) {
      failures.set(guard, (failures.get(guard) ?? 0) + count);
    }
    return failures;
  }

  #addInlinees(inlinees: readonly Definition[], into: Definition): void {
    for (const [name, calls] of groupBy(inlinees, nameWithColumn)) {
      const key = JSON.stringify([name, nameWithColumn(into)]);
      const definition = calls[0] as Definition;
      const row = getOrInsert(this.inlined, key, () => ({ definition, into, calls: 0 }));
      row.calls = Math.max(row.calls, calls.length);
    }
  }

  /** A ring buffer may have lost the start of the code that a guard is in, and so its name. */
  #addFailures(
    log: CompilationLog,
    profile: Profile,
    definitionOf: (code: HotFunction) => Definition,
  ): void {
    for (const [id, failed] of log.failedGuards) {
      const code = log.compiled.get(failed.codeId);
      const owner = failed.node === 0 ? code : log.inlineesOf(failed.codeId).get(failed.node);
      if (code !== undefined && owner !== undefined) {
        const [definition, into] = [definitionOf(owner), definitionOf(code)];
        const line = profile.originals.lineOf(generatedOf(owner), failed.line);
        const place = { definition, line, guard: failed.guard, into };
        const key = JSON.stringify([[definition, into].map(nameWithColumn), line, failed.guard]);
        const guard = getOrInsert(this.#guards, key, () => place);
        this.#failures.add(profile, { guard, count: failed.count }, id);
      }
    }
  }
}

function generatedOf(code: HotFunction): Definition {
  return { ...code, functionName: code.name };
}

/** A trace may have several versions of a function's code. Its nth is new unless another had an nth. */
function addNew<Row extends Code>(
  rows: Map<string, Row>,
  ofOneTrace: readonly Row[],
  causeOf: (row: Row) => string,
): void {
  const counts = new Map<string, number>();
  for (const row of ofOneTrace) {
    const key = `${causeOf(row)} ${nameWithColumn(row.definition)}`;
    const version = counts.get(key) ?? 0;
    counts.set(key, version + 1);
    getOrInsert(rows, `${version} ${key}`, () => row);
  }
}
