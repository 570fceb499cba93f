import { namerOf, scriptFrameName } from "../../base/frame-names.js";
import { groupBy } from "../../base/maps.js";
import type { Method, MethodSource } from "../decode/known-events.js";
import type { Frame, FrameKind, Location } from "./profile.js";

const KIND_SCRIPT = 0;
const OTHER_KINDS: Readonly<Record<number, FrameKind>> = {
  1: "native",
  2: "bracketed",
  3: "scope",
};

export const IDLE = "[idle]";
/** The top level of a chunk. */
export const MAIN = "<main>";

const MIXED_SOURCES = "mixed";

/**
 * The frame that a profile has for each draft, which is what a method says of itself. A function
 * has several methods if it ran in each tier, or was loaded again; those share one frame.
 * A draft's name has no column.
 */
export function mergeFrames(drafts: readonly Frame[]): Map<Frame, Frame> {
  const merged = new Map<Frame, Frame>();
  for (const alike of groupBy(drafts, ({ name }) => name).values()) {
    if (alike.length === 1) {
      alike.forEach((draft) => merged.set(draft, draft));
      continue;
    }
    for (const [name, same] of groupBy(alike, namerOf(alike))) {
      const first = same[0] as Frame;
      const isOneText = same.every(({ sourceHash }) => sourceHash === first.sourceHash);
      const frame = { ...first, name, sourceHash: isOneText ? first.sourceHash : MIXED_SOURCES };
      same.forEach((draft) => merged.set(draft, frame));
    }
  }
  return merged;
}

/** Names a method that a MethodSource event describes. */
export function guestFrame(method: Method, source: MethodSource): Frame {
  const { kind, definedLine, definedColumn, sourceHash } = source;
  if (kind !== KIND_SCRIPT) {
    return plainFrame(method.name, OTHER_KINDS[kind] ?? "native");
  }
  const chunk = method.namespace;
  const place = `:${definedLine}:${definedColumn}`;
  const functionName = method.name.endsWith(place)
    ? method.name.slice(0, -place.length)
    : method.name.replace(/:\d+$/, "");
  const name = scriptFrameName(functionName, chunk, definedLine);
  return { name, kind: "script", functionName, chunk, definedLine, definedColumn, sourceHash };
}

/** Names any other method as .NET's TraceEvent library does, so that the tools can be compared. */
export function foreignFrame(method: Method, modulePath = "ManagedModule"): Frame {
  const fileName = modulePath.split(/[/\\]/).at(-1) ?? "";
  const module = fileName.replace(/\.dll$/i, "");
  const parametersStart = method.signature.indexOf("(");
  const parameters = parametersStart < 0 ? "" : method.signature.slice(parametersStart);
  return plainFrame(`${module}!${method.namespace}.${method.name}${parameters}`, "foreign");
}

function plainFrame(name: string, kind: FrameKind): Frame {
  return {
    name,
    kind,
    functionName: name,
    chunk: null,
    definedLine: 0,
    definedColumn: 0,
    sourceHash: null,
  };
}

/** The location of a frame that has no source. */
export function wholeOf(frame: Frame): Location {
  return { frame, line: 0, column: 0, tier: 0, sourceHash: null };
}

/** An address inside no method, spelled as TraceEvent spells it. */
export const UNNAMED_FRAME = plainFrame("?!?", "foreign");

/** Holds the time of samples that came without a stack. */
export const NO_STACK_FRAME = plainFrame("[no stack]", "bracketed");
