// Whether the functions that a trace names begin where a map has functions.

import type { Definition } from "../../base/frame-names.js";
import type { ChunkMap } from "../model/originals.js";
import {
  beginsSegment,
  declaredNameAt,
  type GeneratedCode,
  hasOwnSegment,
  NEAR_COLUMNS,
  type Spot,
} from "./generated.js";
import { isMapping } from "./source-map.js";

const LONG_NAME = /^[\w$]{4,}$/;
/** Longer than most of a minifier's, and without the underscore of a tool's own. */
const AUTHORS_NAME = /^[a-z$][\w$.]{2,}$/i;

/** Counts of functions. Those that a tool may have made up count only if the map knows them. */
export interface Fit {
  /** The map has an original for them. */
  hits: number;
  /** Those hits that have a segment of their own or have the original's name, as few do by chance. */
  sureHits: number;
  /** Those hits whose name is no minifier's, and yet not the original's. */
  strangers: number;
  /** In the midst of mapped code, and yet no original's start. */
  misses: number;
  /** After all of the mapped code. */
  overhangs: number;
  /** Before or between mapped code, where tools put their helpers. */
  outsiders: number;
  /** Those outsiders that share a line with mapped code, as all do in another minified build. */
  squeezed: number;
}

export function fitOf(
  functions: readonly Definition[],
  chunkMap: ChunkMap,
  code: GeneratedCode,
): Fit {
  const fit = {
    hits: 0,
    sureHits: 0,
    strangers: 0,
    misses: 0,
    overhangs: 0,
    outsiders: 0,
    squeezed: 0,
  };
  const lastLine = code.map.lines.findLastIndex((segments) => segments.length > 0);
  for (const definition of functions) {
    const spot = code.spotOf(definition.definedLine, definition.definedColumn);
    const { segments, index, line } = spot;
    const isPastTheEnd = line > lastLine || (line === lastLine && index === segments.length - 1);
    const original = chunkMap.frameOf(definition);
    if (original !== undefined) {
      const name = definition.functionName;
      fit.hits++;
      fit.strangers += LONG_NAME.test(name) && !name.includes(original.functionName) ? 1 : 0;
      const keptItsName = name === original.functionName && AUTHORS_NAME.test(name);
      fit.sureHits += hasOwnSegment(spot, name) || index < 0 || keptItsName ? 1 : 0;
    } else if (!definition.functionName.startsWith("<") && !isMadeUp(definition, spot)) {
      const isAmid = isAmidMapped(spot);
      fit[isAmid ? "misses" : isPastTheEnd ? "overhangs" : "outsiders"]++;
      fit.squeezed += !isAmid && !isPastTheEnd && segments.length > 0 ? 1 : 0;
    }
  }
  return fit;
}

/** What shows an edit to a small part of a script, which the counts of a large one would drown. */
export interface Drift {
  /** The map is surely another build's. */
  readonly isCertain: boolean;
  /** The functions that begin where neither the map nor a tool would have one. */
  readonly astray: readonly string[];
}

/** An edit moves all that follows it: the last functions are lost, or take each other's names. */
export function driftOf(
  functions: readonly Definition[],
  chunkMap: ChunkMap,
  code: GeneratedCode,
): Drift {
  const firstLine = code.map.lines.findIndex((segments) => segments.some(isMapping));
  const lastLine = code.map.lines.findLastIndex((segments) => segments.some(isMapping));
  const named = functions
    .filter(({ functionName }) => !functionName.startsWith("<"))
    .sort((a, b) => a.definedLine - b.definedLine || a.definedColumn - b.definedColumn)
    .map((definition) => {
      const name = definition.functionName;
      const spot = code.spotOf(definition.definedLine, definition.definedColumn);
      const original = chunkMap.frameOf(definition)?.functionName;
      const isMiss = original === undefined && isAmidMapped(spot);
      const isInMap = spot.line >= firstLine && spot.line <= lastLine;
      return {
        name,
        original,
        isMiss,
        isSure: original === name || (original !== undefined && hasOwnSegment(spot, name)),
        isAstray: isMiss && !mayBeMadeUp(name, spot),
        isLost: original === undefined && isInMap && AUTHORS_NAME.test(name),
      };
    });

  const tail = named
    .slice(named.findLastIndex(({ isSure }) => isSure) + 1)
    .filter(({ isMiss, isLost }) => isMiss || isLost);
  const hasLostTail = tail.length > 1 && tail.some(({ isAstray, isLost }) => isAstray || isLost);

  const renamed = named.filter(({ name, original }) => original && !name.includes(original));
  const givenNames = new Set(renamed.map(({ original }) => original));
  const impostors = renamed.filter(({ name }) => AUTHORS_NAME.test(name) && givenNames.has(name));

  return {
    isCertain: hasLostTail || impostors.length > 1,
    astray: named.filter(({ isAstray }) => isAstray).map(({ name }) => name),
  };
}

/** Its keyword and its name each have a segment, so the map is in step and just has no original. */
function isMadeUp({ functionName }: Definition, spot: Spot): boolean {
  return beginsSegment(spot) && declaredNameAt(spot, functionName) !== undefined;
}

/** A tool's own function begins a segment, which holds its keyword, unless it is an export's getter. */
function mayBeMadeUp(name: string, spot: Spot): boolean {
  const length = (spot.segments[spot.index + 1]?.[0] ?? Infinity) - spot.column;
  return beginsSegment(spot) && (length >= "function".length || AUTHORS_NAME.test(name));
}

function isAmidMapped({ segments, index, column }: Spot): boolean {
  const isNear = (at: number): boolean =>
    isMapping(segments[at]) && Math.abs(segments[at][0] - column) <= NEAR_COLUMNS;
  return isNear(index) && isNear(index + 1);
}
