import type { SectionedSourceMapInput, TraceMap } from "@jridgewell/trace-mapping";
import { getOrInsert, groupBy } from "../../base/maps.js";
import { printable } from "../../base/text.js";
import { TraceFormatError } from "../decode/errors.js";
import { unmapFiller } from "./filler.js";
import { AnyMap, decodedMappings } from "./libraries.js";
import { Original } from "./original.js";

/** An index map takes memory for each line before a section. */
const MAX_SECTION_LINE = 10_000_000;
/** Servers may put this line first, so that no page can load the map as a script. */
const GUARD_LINE = /^\ufeff?(\)\]\}'.*)?/;

/** A stretch of generated code that came from a place in a source. All count from 0. */
export type Mapping = readonly [
  generatedColumn: number,
  source: number,
  line: number,
  column: number,
  name?: number,
];
/** With a column alone, the code came from no source. */
export type Segment = Mapping | readonly [generatedColumn: number];

export function isMapping(segment: Segment | undefined): segment is Mapping {
  return segment !== undefined && segment.length > 1;
}

export interface MapOrigin {
  /** What messages call it. */
  readonly title: string;
  /** Reads a source that the map does not hold, by its address relative to the map. */
  readonly readSource?: (address: string) => string | undefined;
}

export class SourceMap {
  readonly title: string;
  /** The generated file, if the map says. */
  readonly file: string | undefined;
  readonly names: readonly string[];
  /** Relative to the map, unless they are absolute. */
  readonly sources: readonly string[];
  /** By generated line, and sorted. */
  readonly lines: readonly (readonly Segment[])[];
  /** The sources that were read from files, and proved to have changed since the map was made. */
  readonly changedSources: string[] = [];
  readonly #contents: readonly unknown[];
  readonly #readSource: MapOrigin["readSource"];
  readonly #originals = new Map<number, Original | null>();
  #mappingsBySource: Map<number, Mapping[]> | undefined;

  /** Takes JSON, or what it parses to. Throws a TraceFormatError if that is not a source map. */
  constructor(content: unknown, { title, readSource }: MapOrigin) {
    const json = typeof content === "string" ? parseJson(content.replace(GUARD_LINE, "")) : content;
    const flaw = flawOf(json);
    const map = flaw === undefined ? new AnyMap(json as SectionedSourceMapInput) : undefined;
    if (map === undefined || !hasSoundMappings(map)) {
      const cause = flaw ?? "its mappings are damaged";
      throw new TraceFormatError(`${printable(title)} is not a usable source map: ${cause}`);
    }
    this.title = title;
    this.file = typeof map.file === "string" ? map.file : undefined;
    this.names = map.names;
    this.sources = map.resolvedSources;
    const lines = decodedMappings(map);
    unmapFiller(lines);
    this.lines = lines;
    this.#contents = map.sourcesContent ?? [];
    this.#readSource = readSource;
  }

  /** Whether the map itself holds the source's text, which is then surely the one that was built. */
  holds(source: number): boolean {
    return typeof this.#contents[source] === "string";
  }

  originalOf(source: number): Original | undefined {
    return getOrInsert(this.#originals, source, () => this.#load(source) ?? null) ?? undefined;
  }

  mappingsTo(source: number): readonly Mapping[] {
    this.#mappingsBySource ??= groupBy(
      this.lines.flat().filter(isMapping),
      (mapping) => mapping[1],
    );
    return this.#mappingsBySource.get(source) ?? [];
  }

  #load(source: number): Original | undefined {
    const address = this.sources[source] ?? "";
    if (this.holds(source)) {
      return new Original(address, this.#contents[source] as string);
    }
    const text = this.#readSource?.(address);
    const original = text === undefined ? undefined : new Original(address, text);
    if (
      original &&
      !this.mappingsTo(source).every(([, , line, column]) => original.has(line, column))
    ) {
      this.changedSources.push(address);
      return undefined;
    }
    return original;
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The library trusts its input, and would make nonsense of these. */
function flawOf(json: unknown): string | undefined {
  if (typeof json !== "object" || json === null) {
    return "it is not a whole JSON object";
  }
  const { version, sections, mappings, sources, names, sourceRoot } = json as Record<
    string,
    unknown
  >;
  if (Number(version) !== 3) {
    return 'it does not say "version": 3';
  }
  if (sections !== undefined) {
    return Array.isArray(sections)
      ? sections.map(flawOfSection).find(Boolean)
      : "its sections are not a list";
  }
  if (typeof mappings !== "string" || !isListOfTexts(sources)) {
    return "it lacks its mappings or its list of sources";
  }
  if (!isListOfTexts(names ?? []) || typeof (sourceRoot ?? "") !== "string") {
    return "its names or its sourceRoot are not text";
  }
  return /[^A-Za-z0-9+/,;]/.test(mappings) ? "its mappings are damaged" : undefined;
}

function flawOfSection(section: unknown): string | undefined {
  const { offset, map } = Object(section) as Record<string, unknown>;
  const { line, column } = Object(offset) as Record<string, unknown>;
  if (!isIndex(line, MAX_SECTION_LINE) || !isIndex(column)) {
    return "a section has no valid offset";
  }
  return map === undefined ? "a section does not hold its map, and none is fetched" : flawOf(map);
}

function isListOfTexts(value: unknown): boolean {
  return Array.isArray(value) && value.every((item) => typeof item === "string" || item === null);
}

function isIndex(value: unknown, length = Infinity): boolean {
  return Number.isInteger(value) && (value as number) >= 0 && (value as number) < length;
}

function hasSoundMappings(map: TraceMap): boolean {
  const isSound = (segment: Segment): boolean =>
    segment.every((number) => isIndex(number)) &&
    (!isMapping(segment) || segment[1] < map.sources.length);
  return decodedMappings(map).every((line) => line.every(isSound));
}
