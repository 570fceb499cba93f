// docs/debug-info.md describes this format.
import type { CompilationLog, CompiledFunction } from "../trace/index.js";
import { printableJson } from "../trace/text.js";

const VERSION = 1;

/** The part that is known before the run. */
export const DEBUG_INFO_START = `{"format":"samplepoint-debug-info","version":${VERSION},`;

/** The rest, a function at a time: all of it may be too long for one string. */
export function* debugInfoRest(log: CompilationLog, lostEvents: number): Generator<string, void> {
  yield `"lostEvents":${lostEvents},"functions":[`;
  let separator = "\n";
  for (const code of log.compiled.values()) {
    yield separator + printableJson(JSON.stringify(describe(code, log)));
    separator = ",\n";
  }
  yield "\n]}\n";
}

function describe(code: CompiledFunction, log: CompilationLog): object {
  const { moduleName, functionIndex, bodyOffset, bodySize, name, chunk, definedLine } = code;
  const inlinees = [...log.inlineesOf(code.codeId).values()].map((inlinee) => ({
    name: inlinee.name,
    chunk: inlinee.chunk,
    definedLine: inlinee.definedLine,
    parent: inlinee.parent,
    callOffset: inlinee.callOffset,
    callLine: inlinee.callLine,
    isTailCall: inlinee.isTailCall,
  }));
  return {
    module: moduleName,
    functionIndex,
    bodyOffset,
    bodySize,
    inlineTree: [{ name, chunk, definedLine, parent: null }, ...inlinees],
    sites: log.sitesOf(code.codeId),
  };
}
