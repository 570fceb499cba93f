// The code that ran, as far as a map and perhaps its text tell of it.

import { getOrInsert, indexAtOrBelow } from "../../base/maps.js";
import type { ColumnGuess } from "./column-guess.js";
import { WideLine } from "./columns.js";
import { LINE_END } from "./original.js";
import { isMapping, type Mapping, type Segment, type SourceMap } from "./source-map.js";

/** What has no segment this near is code that the map leaves out. */
export const NEAR_COLUMNS = 16;

/** A place in generated code, as a map counts it. */
export interface Spot {
  readonly line: number;
  readonly column: number;
  readonly segments: readonly Segment[];
  /** Of the segment that covers it, or -1. */
  readonly index: number;
}

/** A segment may begin at the `local`, `static` or `export` before a function. */
const MODIFIER_LENGTHS = [0, "local ".length, "static ".length];

/** Whether a function at `spot` has a segment of its own, as far as the map is that fine. */
export function beginsSegment({ segments, index, column }: Spot): boolean {
  const start = segments[index]?.[0] ?? NaN;
  return MODIFIER_LENGTHS.includes(column - start) || (start === 0 && segments.length === 1);
}

const KEYWORDS = ["function ", "function* ", "async function ", "async function* "];
/** From a function's name to its first parameter or its body. */
const LONGEST_OPENING = "() {".length;

/**
 * The segment of the `name` in `function name(`. The keyword may have none: some tools map it from
 * its line's start, and some lose it as they chain two maps.
 */
export function declaredNameAt(
  { segments, index, column }: Spot,
  name: string,
): Mapping | undefined {
  const [token, after] = [segments[index + 1], segments[index + 2]];
  if (!isMapping(token) || !KEYWORDS.some(({ length }) => token[0] === column + length)) {
    return undefined;
  }
  const opening = (after?.[0] ?? NaN) - token[0] - name.length;
  return opening >= 0 && opening < LONGEST_OPENING ? token : undefined;
}

export function hasOwnSegment(spot: Spot, name: string): boolean {
  return beginsSegment(spot) || declaredNameAt(spot, name) !== undefined;
}

export class GeneratedCode {
  /** Undefined unless the text is known. */
  readonly lines: readonly string[] | undefined;
  readonly #guess: ColumnGuess | undefined;
  readonly #wideLines = new Map<number, Pick<WideLine, "toUnits">>();

  /** With neither the text that ran nor a guess at its columns, it is taken to be ASCII. */
  constructor(
    readonly map: SourceMap,
    { text, guess }: { readonly text?: string; readonly guess?: ColumnGuess } = {},
  ) {
    this.lines = text?.split(LINE_END);
    this.#guess = guess;
  }

  /** Takes a line and a column as a trace has them. An unknown column is the line's start. */
  spotOf(traceLine: number, traceColumn: number): Spot {
    const line = traceLine - 1;
    const wideLine = getOrInsert(
      this.#wideLines,
      line,
      () => this.#guess?.lineAt(line) ?? WideLine.of(this.lines?.[line] ?? ""),
    );
    const column = wideLine.toUnits(Math.max(traceColumn - 1, 0));
    const segments = this.map.lines[line] ?? [];
    return { line, column, segments, index: indexAtOrBelow(segments, column, ([start]) => start) };
  }
}
