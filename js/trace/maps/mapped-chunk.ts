// Takes the functions and sampled places of one generated chunk back to their sources.
//
// A function whose start maps into the heading of an original function is that function: it is
// *anchored*. A sample in it usually maps into the same one. If it maps into a function of which
// the generated code has no start, that one was inlined, and gets a frame of its own. If it maps
// anywhere else, it hit an inlined constant, and the segments before it are tried.
//
// The top level, and the functions that a tool made up (a bundle's wrapper, the generator behind a
// lowered `async`), have no anchor. Each of their samples goes to whatever original it maps into.

import { type Definition, scriptFrameName } from "../../base/frame-names.js";
import { getOrInsert } from "../../base/maps.js";
import { MAIN } from "../model/frames.js";
import type { ChunkMap, MappedSite } from "../model/originals.js";
import type { Frame, Location } from "../model/profile.js";
import {
  beginsSegment,
  declaredNameAt,
  hasOwnSegment,
  type GeneratedCode,
  NEAR_COLUMNS,
  type Spot,
} from "./generated.js";
import { ANONYMOUS, type Unit } from "./outline.js";
import { isMapping, type Mapping, type Segment, type SourceMap } from "./source-map.js";
import { nameByTokens } from "./token-names.js";
import { UnitFinder } from "./unit-finder.js";

/** QuickJS's frames for the parts of a class that are not functions. */
const CLASS_PARTS = ["<class fields>", "<static block>"];
const MOST_SEGMENTS_TRIED = 64;

interface Anchor {
  readonly frame: Frame;
  readonly source: number;
  /** Undefined if the source has no outline. */
  readonly unit?: Unit;
}

export class MappedChunk implements ChunkMap {
  readonly #code: GeneratedCode;
  readonly #map: SourceMap;
  readonly #pathOf: (address: string) => string;
  readonly #anchors = new Map<string, Anchor | null>();
  readonly #units: UnitFinder;
  readonly #heldTexts = new Map<string, string>();

  /** `pathOf` names the chunk that a source becomes. */
  constructor(code: GeneratedCode, pathOf: (address: string) => string) {
    this.#code = code;
    this.#map = code.map;
    this.#units = new UnitFinder(code.map);
    this.#pathOf = pathOf;
  }

  frameOf(definition: Definition): Frame | undefined {
    return this.#anchorOf(definition)?.frame;
  }

  textOf(sourceHash: string): string | undefined {
    return this.#heldTexts.get(sourceHash);
  }

  locate(definition: Definition, line: number, column: number): MappedSite | undefined {
    const anchor = this.#anchorOf(definition);
    for (const mapping of this.#mappingsNear(definition, line, column)) {
      const site = anchor
        ? this.#locateInAnchored(anchor, mapping)
        : this.#locateInUnanchored(definition, mapping);
      if (site !== undefined) {
        return site;
      }
    }
    return (
      anchor && { places: [{ ...unknownPlaceIn(anchor.frame), line: anchor.frame.definedLine }] }
    );
  }

  #locateInAnchored({ frame, source, unit }: Anchor, mapping: Mapping): MappedSite | undefined {
    const isInSource = mapping[1] === source;
    if (unit === undefined) {
      const isOwn = isInSource && mapping[2] + 1 >= frame.definedLine;
      return isOwn ? { places: [this.#placeIn(frame, mapping)] } : undefined;
    }
    const owner = this.#units.ownerOf(mapping);
    // The fields of a class are set by its constructor, or by the function that defines it.
    const isField =
      owner?.kind === "class" &&
      (owner.parent === unit || (unit.kind === "constructor" && unit.parent === owner));
    if (owner === unit || this.#units.around(mapping) === unit || isField) {
      return { places: [this.#placeIn(frame, mapping)] };
    }
    return owner !== undefined && !encloses(owner, unit) && this.#units.isInlined(owner, mapping[1])
      ? { places: [unknownPlaceIn(frame), this.#placeInUnit(owner, mapping)] }
      : undefined;
  }

  #locateInUnanchored(definition: Definition, mapping: Mapping): MappedSite | undefined {
    const source = mapping[1];
    const isTopLevel = definition.definedLine === 0;
    if (this.#map.originalOf(source)?.outline === undefined) {
      return { places: [this.#placeIn(this.#frame(definition.functionName, source), mapping)] };
    }
    let owner = this.#units.ownerOf(mapping);
    if (owner?.kind === "class" && !definition.functionName.startsWith("<")) {
      return { places: [this.#placeInUnit(owner, mapping)] }; // a constructor that sets its fields
    }
    while (owner?.kind === "class") {
      owner = owner.parent;
    }
    const main = this.#frame(MAIN, source);
    if (owner === undefined) {
      return { places: [this.#placeIn(main, mapping)], isWrapper: !isTopLevel };
    }
    const place = this.#placeInUnit(owner, mapping);
    if (this.#units.isInlined(owner, source)) {
      return { places: isTopLevel ? [unknownPlaceIn(main), place] : [place] };
    }
    return isTopLevel ? undefined : { places: [place] };
  }

  /** Those of the function itself, the likeliest first. */
  #mappingsNear(definition: Definition, line: number, column: number): Mapping[] {
    const spot = this.#code.spotOf(line, column);
    const { segments, index } = spot;
    const start = this.#code.spotOf(definition.definedLine, definition.definedColumn);
    const firstColumn = line === definition.definedLine ? start.column : 0;
    const isOwn = ([at]: Mapping): boolean => at >= firstColumn;
    if (column === 0) {
      return segments.filter(isMapping).filter(isOwn).slice(0, MOST_SEGMENTS_TRIED);
    }
    if (index >= 0 && !isMapping(segments[index])) {
      return [];
    }
    // A line's first segment may come after its first token.
    const isIndented =
      line !== definition.definedLine && (segments[0]?.[0] ?? 0) < spot.column + NEAR_COLUMNS;
    const nearest = index < 0 && isIndented ? 0 : index;
    const before = segments.slice(Math.max(nearest + 1 - MOST_SEGMENTS_TRIED, 0), nearest + 1);
    return before.filter(isMapping).filter(isOwn).reverse();
  }

  #anchorOf(definition: Definition): Anchor | undefined {
    const { functionName, definedLine, definedColumn } = definition;
    const key = `${definedLine}:${definedColumn}:${functionName}`;
    return getOrInsert(this.#anchors, key, () => this.#findAnchor(definition) ?? null) ?? undefined;
  }

  #findAnchor({ functionName, definedLine, definedColumn }: Definition): Anchor | undefined {
    const spot = this.#code.spotOf(definedLine, definedColumn);
    const mapping = this.#startOf(functionName, spot);
    if (!isMapping(mapping) || definedLine === 0) {
      return undefined;
    }
    const [, source, line, column] = mapping;
    if (this.#map.originalOf(source)?.outline === undefined) {
      const name = nameByTokens(functionName, spot, mapping, this.#code);
      const isKnown = hasOwnSegment(spot, functionName) || name !== functionName;
      return isKnown ? { source, frame: this.#frame(name, source, { line, column }) } : undefined;
    }
    if (CLASS_PARTS.includes(functionName)) {
      const unit = this.#units.classAround(mapping);
      const start = unit && this.#map.originalOf(source)?.definitionOf(unit);
      return unit && { source, unit, frame: this.#frame(functionName, source, start) };
    }
    if (this.#wrapsModule(mapping, spot)) {
      return undefined;
    }
    const unit =
      this.#units.headedBy(mapping) ?? this.#classOfImplicitConstructor(functionName, spot);
    return unit && { source, unit, frame: this.#frameOfUnit(unit, source) };
  }

  /** The segment of its keyword, unless that of its name says more. */
  #startOf(name: string, spot: Spot): Segment | undefined {
    const keyword = spot.segments[spot.index];
    const declared = declaredNameAt(spot, name);
    const isHeading = (segment: Segment | undefined): boolean =>
      isMapping(segment) && this.#units.headedBy(segment) !== undefined;
    const hasOutline = declared && this.#map.originalOf(declared[1])?.outline !== undefined;
    const isNameBetter = hasOutline
      ? isHeading(declared) && !(beginsSegment(spot) && isHeading(keyword))
      : !beginsSegment(spot);
    return (isNameBetter ? declared : undefined) ?? keyword ?? this.#signatureAfter(spot);
  }

  /** A bundle of TypeScriptToLua maps only the name or a parameter of a function that opens a line. */
  #signatureAfter({ segments: [first] }: Spot): Mapping | undefined {
    return isMapping(first) && this.#units.headedBy(first) && !this.#units.begunBy(first)
      ? first
      : undefined;
  }

  /** A bundler maps the function around a module to its very start, where another may begin. */
  #wrapsModule(mapping: Mapping, { line, segments, index }: Spot): boolean {
    const isAtTop = (segment: Mapping): boolean => segment[2] === 0 && segment[3] === 0;
    const next = segments[index + 1] ?? this.#map.lines[line + 1]?.[0];
    const staysInside =
      isMapping(next) && !isAtTop(next) && this.#units.around(next) === this.#units.around(mapping);
    return isAtTop(mapping) && !staysInside;
  }

  /** A tool puts such a constructor at its class's start, and QuickJS at its end. */
  #classOfImplicitConstructor(name: string, { segments, index }: Spot): Unit | undefined {
    const [mapping, next] = [segments[index] as Mapping, segments[index + 1]];
    const innermost = this.#units.around(mapping);
    const unit = name === ANONYMOUS ? undefined : this.#units.classAround(mapping);
    const isAtEnd = !isMapping(next) || this.#units.classAround(next) !== unit;
    return innermost === unit || isAtEnd ? unit : undefined;
  }

  #placeInUnit(unit: Unit, mapping: Mapping): Place {
    return this.#placeIn(this.#frameOfUnit(unit, mapping[1]), mapping);
  }

  #placeIn(frame: Frame, [, source, line, column]: Mapping): Place {
    return { frame, line: line + 1, column: this.#traceColumnOf(source, line, column) };
  }

  #frameOfUnit(unit: Unit, source: number): Frame {
    return this.#frame(unit.name, source, this.#map.originalOf(source)?.definitionOf(unit));
  }

  /** Without a `start` it stands for the source's top level. */
  #frame(functionName: string, source: number, start?: { line: number; column: number }): Frame {
    const chunk = this.#pathOf(this.#map.sources[source] ?? "");
    const definedLine = start ? start.line + 1 : 0;
    const held = this.#map.holds(source) ? this.#map.originalOf(source) : undefined;
    if (held !== undefined) {
      this.#heldTexts.set(held.hash, held.text);
    }
    return {
      name: scriptFrameName(functionName, chunk, definedLine),
      kind: "script",
      functionName,
      chunk,
      definedLine,
      definedColumn: start ? this.#traceColumnOf(source, start.line, start.column) : 0,
      sourceHash: held?.hash ?? null,
    };
  }

  #traceColumnOf(source: number, line: number, column: number): number {
    return (this.#map.originalOf(source)?.bytesBefore(line, column) ?? column) + 1;
  }
}

type Place = Pick<Location, "frame" | "line" | "column">;

function unknownPlaceIn(frame: Frame): Place {
  return { frame, line: 0, column: 0 };
}

function encloses(outer: Unit, { parent }: Unit): boolean {
  return parent !== undefined && (parent === outer || encloses(outer, parent));
}
