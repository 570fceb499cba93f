// A function's name by the map's own names, for when its source cannot be read or parsed.

import { indexAtOrBelow } from "../../base/maps.js";
import { declaredNameAt, type GeneratedCode, type Spot } from "./generated.js";
import { isMapping, type Mapping, type Segment } from "./source-map.js";

/** A longer name is no minifier's, and could be a method's that merely looks like `function `. */
const LONGEST_MINIFIED = 3;
const OPERATOR_LENGTHS = ["=".length, " = ".length];

/** `name` is the generated one, and `start` the mapping of the function's `spot`. */
export function nameByTokens(
  name: string,
  spot: Spot,
  start: Mapping,
  code: GeneratedCode,
): string {
  const declared = name.length <= LONGEST_MINIFIED ? declaredNameAt(spot, name) : undefined;
  const token = classToken(name, spot, code) ?? targetToken(name, spot, start) ?? declared;
  const original = isMapping(token) ? code.map.names[token[4] ?? -1] : undefined;
  // Of `a.prototype.next`, only the variable can have been renamed.
  return original ? name.replace(/^[\w$]+/, () => original) : name;
}

function segmentAt({ segments }: Spot, column: number): Segment | undefined {
  const segment = segments[indexAtOrBelow(segments, column, ([start]) => start)];
  return segment?.[0] === column ? segment : undefined;
}

/** The `a` of `a=()=>`, which stood before the function in the original too. */
function targetToken(
  name: string,
  spot: Spot,
  [, source, line, column]: Mapping,
): Segment | undefined {
  const token =
    spot.segments[spot.segments[spot.index]?.[0] === spot.column ? spot.index - 1 : spot.index];
  const isTarget =
    isMapping(token) &&
    OPERATOR_LENGTHS.includes(spot.column - token[0] - name.length) &&
    token[1] === source &&
    token[2] === line &&
    token[3] <= column;
  return isTarget ? token : undefined;
}

/** For a constructor, the `a` of `class a` or of `a=class`. Only the text can show that. */
function classToken(name: string, spot: Spot, { lines }: GeneratedCode): Segment | undefined {
  const text = lines?.[spot.line] ?? "";
  if (!text.startsWith("constructor", spot.column) && text[spot.column] !== "}") {
    return undefined;
  }
  const before = (words: string): number => text.lastIndexOf(words, spot.column);
  const declared = Math.max(before(`class ${name}{`), before(`class ${name} `));
  const assigned = before(`${name}=class`);
  return segmentAt(spot, declared > assigned ? declared + "class ".length : assigned);
}
