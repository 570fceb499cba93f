// docs/formats.md describes this format.
import type { CompilationLog, CompiledFunction } from "../../trace/index.js";
import { printableJson } from "../../base/text.js";

export const DEBUG_INFO_FORMAT = "samplepoint-debug-info";
export const DEBUG_INFO_VERSION = 1;

/** The part that is known before the run. */
export const DEBUG_INFO_START = `{"format":"${DEBUG_INFO_FORMAT}","version":${DEBUG_INFO_VERSION},`;

/** The rest, a function at a time: all of it may be too long for one string. */
export function* debugInfoRest(log: CompilationLog, lostEvents: number): Generator<string, void> {
  yield `"lostEvents":${lostEvents},`;
  yield* list("functions", log.compiled.values(), (code) => describe(code, log));
  yield ",";
  yield* list("watchedFunctions", log.instrumented.values(), (instrumented) => ({
    functionId: instrumented.codeId,
    ...identityOf(instrumented),
  }));
  yield ",";
  yield* list("flowGraphs", log.flowGraphs(), ([schema, blocks]) => ({ schema, blocks }));
  yield "}\n";
}

function* list<Item>(
  field: string,
  items: Iterable<Item>,
  describeItem: (item: Item) => object,
): Generator<string, void> {
  yield `"${field}":[`;
  let separator = "\n";
  for (const item of items) {
    yield separator + printableJson(JSON.stringify(describeItem(item)));
    separator = ",\n";
  }
  yield "\n]";
}

type Identity = Pick<
  CompiledFunction,
  "name" | "chunk" | "definedLine" | "definedColumn" | "schema"
>;

function identityOf({ name, chunk, definedLine, definedColumn, schema }: Identity): object {
  return { name, chunk, definedLine, ...(definedColumn > 0 && { definedColumn }), schema };
}

function describe(code: CompiledFunction, log: CompilationLog): object {
  const { moduleName, functionIndex, bodyOffset, bodySize } = code;
  const inlinees = [...log.inlineesOf(code.codeId).values()].map((inlinee) => ({
    ...identityOf(inlinee),
    parent: inlinee.parent,
    callOffset: inlinee.callOffset,
    callLine: inlinee.callLine,
    isTailCall: inlinee.isTailCall,
  }));
  return {
    codeId: code.codeId,
    module: moduleName,
    functionIndex,
    bodyOffset,
    bodySize,
    inlineTree: [{ ...identityOf(code), parent: null }, ...inlinees],
    sites: log.sitesOf(code.codeId),
  };
}
