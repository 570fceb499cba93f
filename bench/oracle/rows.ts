// The names under which the oracle and the profile both count a function.
import { basename } from "node:path";
import type { Frame } from "../../js/trace/index.js";
import type { SeenFunction } from "./native.js";

/** For C functions that one side cannot name. */
const POOLED = "(other C)";

export interface Naming {
  /** Null for a signal that came while the frame was half gone. */
  ofSeen(seen: SeenFunction): string | null;
  ofFrame(frame: Pick<Frame, "functionName" | "chunk" | "definedLine"> & Partial<Frame>): string;
}

interface Rules {
  readonly ofSeenBuiltin: (seen: SeenFunction) => string;
  readonly ofBuiltinName: (name: string) => string;
  readonly hasColumns: boolean;
}

function naming({ ofSeenBuiltin, ofBuiltinName, hasColumns }: Rules): Naming {
  /** What a chunk with no file is called differs between the two. */
  function scriptRow(chunk: string, line: number, column = 0): string {
    const file = /\.(lua|m?js)$/.test(chunk) ? basename(chunk).replace(/^@/, "") : "(string)";
    return (hasColumns ? [file, line, column] : [file, line]).join(":");
  }
  return {
    ofSeen(seen) {
      if (seen.line < 0) {
        return ofSeenBuiltin(seen);
      }
      return seen.text === "" ? null : scriptRow(seen.text, seen.line, seen.column);
    },
    ofFrame: ({ functionName, chunk, definedLine, definedColumn }) =>
      chunk === null ? ofBuiltinName(functionName) : scriptRow(chunk, definedLine, definedColumn),
  };
}

/** `list` has a line for each builtin, with its address and name, as driver.lua writes them. */
export function luaNaming(list: string): Naming {
  const lines = [...list.matchAll(/^(\S+) (\S+)$/gm)];
  const names = new Map(lines.map(([, address, name = ""]) => [Number(address), name]));
  const known = new Set(names.values());
  return naming({
    ofSeenBuiltin: ({ pointer }) => names.get(pointer) ?? POOLED,
    ofBuiltinName: (name) => (known.has(name) ? name : POOLED),
    hasColumns: false,
  });
}

/** A builtin knows only its own name, so `Array.prototype.at` and `String.prototype.at` are one. */
function ownName(name: string): string {
  return /\w+(?=\]?$)/.exec(name)?.[0] ?? POOLED;
}

export const QUICKJS_NAMING = naming({
  ofSeenBuiltin: ({ text }) => ownName(text),
  ofBuiltinName: ownName,
  hasColumns: true,
});
