import type { Method, MethodSource } from "./known-events.js";
import type { Frame, FrameKind } from "./profile.js";

const KIND_SCRIPT = 0;
const OTHER_KINDS: Readonly<Record<number, FrameKind>> = {
  1: "native",
  2: "bracketed",
  3: "scope",
};

export const IDLE = "[idle]";

/** The names of chunks that have none but their text, so that any edit renames them. */
export const HASHED_CHUNK = /^\[string \w+\]$/;

export function scriptFrameName(functionName: string, chunk: string, definedLine: number): string {
  return `${functionName} (${chunk}:${definedLine})`;
}

/** Names a method that a MethodSource event describes. */
export function guestFrame(method: Method, { kind, definedLine }: MethodSource): Frame {
  if (kind !== KIND_SCRIPT) {
    return plainFrame(method.name, OTHER_KINDS[kind] ?? "native");
  }
  const chunk = method.namespace;
  const functionName = method.name.replace(/:\d+$/, "");
  const name = scriptFrameName(functionName, chunk, definedLine);
  return {
    name,
    kind: "script",
    functionName,
    chunk,
    definedLine,
    definedColumn: 0,
    sourceHash: null,
  };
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

/** An address inside no method, spelled as TraceEvent spells it. */
export const UNNAMED_FRAME = plainFrame("?!?", "foreign");

/** Holds the time of samples that came without a stack. */
export const NO_STACK_FRAME = plainFrame("[no stack]", "bracketed");
