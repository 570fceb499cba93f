// Whether sampled calls land where a map's sources say that they should.
//
// Minified functions of one shape that change places keep their segments and take each other's short
// names, so an older map fits as well as before. But their callers' segments lead to calls that name
// them. If the call of one always lands in its double, the map is another build's.

import { groupBy } from "../../base/maps.js";
import type { SampledCall } from "../model/originals.js";
import type { GeneratedCode } from "./generated.js";
import type { Unit } from "./outline.js";
import { isMapping, type SourceMap } from "./source-map.js";
import { UnitFinder } from "./unit-finder.js";

const MOST_STATEMENT_LENGTH = 200;
/** QuickJS places a call just inside its parenthesis. */
const COLUMNS_AFTER_NAME = 2;

/** A sampled call, as the map has it. */
interface Landing {
  /** The name that the caller's source calls. */
  readonly called: string;
  readonly statement: string;
  readonly callee: Unit;
  readonly source: number;
}

export interface CallFit {
  /** How many renamed functions were reached by a call of their original name. */
  readonly confirmedCallees: number;
  readonly hasSwap: boolean;
}

export function callFitOf(calls: readonly SampledCall[], code: GeneratedCode): CallFit {
  const units = new UnitFinder(code.map);
  const landings = calls.flatMap((call) => landingOf(call, code, units) ?? []);
  const confirmed = new Set(
    landings.filter(({ called, callee }) => called === callee.name).map(({ called }) => called),
  );
  const astray = landings.filter(
    ({ called, callee, statement }) =>
      !confirmed.has(called) && !confirmed.has(callee.name) && !hasWord(statement, callee.name),
  );
  const hasSwap = [...groupBy(astray, ({ source }) => source)].some(([source, ofSource]) => {
    const sizes = segmentCounts(code.map, source, units);
    return ofSource.some(({ called, callee }) =>
      [...sizes].some(
        ([unit, size]) =>
          unit.name === called && unit.parent === callee.parent && size === sizes.get(callee),
      ),
    );
  });
  return { confirmedCallees: confirmed.size, hasSwap };
}

function landingOf(
  { line, column, callee: definition }: SampledCall,
  code: GeneratedCode,
  units: UnitFinder,
): Landing | undefined {
  const [site, start] = [
    code.spotOf(line, column - COLUMNS_AFTER_NAME),
    code.spotOf(definition.definedLine, definition.definedColumn),
  ].map(({ segments, index }) => segments[index]);
  if (column <= COLUMNS_AFTER_NAME || !isMapping(site) || !isMapping(start)) {
    return undefined;
  }
  const callee = units.headedBy(start);
  const original = code.map.originalOf(site[1]);
  // A function that kept its name has been checked by that.
  if (callee === undefined || original === undefined || callee.name === definition.functionName) {
    return undefined;
  }
  const offset = original.offsetOf(site[2], site[3]);
  const textBefore = original.text.slice(Math.max(offset - MOST_STATEMENT_LENGTH, 0), offset);
  const before = textBefore.slice(textBefore.lastIndexOf(";") + 1);
  const [after = ""] = original.text.slice(offset, offset + MOST_STATEMENT_LENGTH).split(";");
  const called = before.endsWith(".") ? undefined : /^[\w$]+(?=\s*\()/.exec(after)?.[0];
  // A parameter or a local of that name may hold any function.
  const caller = units.around(site);
  const body = caller ? original.text.slice(caller.start, caller.end) : "";
  return called === undefined || isUsedAsValue(body, called)
    ? undefined
    : { called, statement: before + after, callee, source: start[1] };
}

function hasWord(text: string, word: string): boolean {
  return text.split(/[^\w$]+/).includes(word);
}

function isUsedAsValue(text: string, name: string): boolean {
  return hasWord(text.replace(/[\w$]+\s*\(/g, "("), name);
}

function segmentCounts(map: SourceMap, source: number, units: UnitFinder): Map<Unit, number> {
  const byUnit = groupBy(map.mappingsTo(source), (mapping) => units.around(mapping));
  return new Map([...byUnit].flatMap(([unit, all]) => (unit ? [[unit, all.length] as const] : [])));
}
