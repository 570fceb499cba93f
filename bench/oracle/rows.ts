// The names under which the oracle and the profile both count a function.
import { basename } from "node:path";
import type { Frame } from "../../js/trace/index.js";
import type { SeenFunction } from "./native.js";

/** For C functions that one side cannot name. */
const POOLED = "(other C)";

/** What a chunk with no file is called differs between the two. */
export function scriptRow(chunk: string, line: number): string {
  return `${/\.(lua|m?js)$/.test(chunk) ? basename(chunk).replace(/^@/, "") : "(string)"}:${String(line)}`;
}

export interface Naming {
  /** Null for a signal that came while the frame was half gone. */
  ofSeen(seen: SeenFunction): string | null;
  ofFrame(frame: Pick<Frame, "functionName" | "chunk" | "definedLine">): string;
}

function naming(ofSeen: (seen: SeenFunction) => string, ofName: (name: string) => string): Naming {
  return {
    ofSeen(seen) {
      if (seen.line < 0) {
        return ofSeen(seen);
      }
      return seen.text === "" ? null : scriptRow(seen.text, seen.line);
    },
    ofFrame: ({ functionName, chunk, definedLine }) =>
      chunk === null ? ofName(functionName) : scriptRow(chunk, definedLine),
  };
}

/** `list` has a line for each builtin, with its address and name, as driver.lua writes them. */
export function luaNaming(list: string): Naming {
  const lines = [...list.matchAll(/^(\S+) (\S+)$/gm)];
  const names = new Map(lines.map(([, address, name = ""]) => [Number(address), name]));
  const known = new Set(names.values());
  return naming(
    ({ pointer }) => names.get(pointer) ?? POOLED,
    (name) => (known.has(name) ? name : POOLED),
  );
}

/** A builtin knows only its own name, so `Array.prototype.at` and `String.prototype.at` are one. */
function ownName(name: string): string {
  return /\w+(?=\]?$)/.exec(name)?.[0] ?? POOLED;
}

export const QUICKJS_NAMING = naming(({ text }) => ownName(text), ownName);
