// Decides which map, if any, each chunk of a trace is read by.
//
// A map names no hash of its generated file, so it has to prove itself. Where the text that ran is
// at hand, the map's segments must begin at its tokens. Elsewhere, the functions that the trace
// names must begin where the map has functions. So two builds of one name each find their own map.

import { type Definition, nameWithColumn } from "../../base/frame-names.js";
import { getOrInsert } from "../../base/maps.js";
import { listSome } from "../../base/text.js";
import type { ChunkMap, ChunkVersion, MapFinder, SampledCall } from "../model/originals.js";
import type { ReadOptions } from "../model/profile-reader.js";
import { callFitOf } from "./call-fit.js";
import { ColumnGuess } from "./column-guess.js";
import { driftOf, type Fit, fitOf } from "./fit.js";
import { GeneratedCode } from "./generated.js";
import { resolveUri } from "./libraries.js";
import { MappedChunk } from "./mapped-chunk.js";
import type { SourceMap } from "./source-map.js";
import { contradictsMap } from "./text-fit.js";

/** A build that differs only from its middle on has many hits too. */
const HITS_PER_MISS = 10;
const HELPERS_PER_HIT = 4;

export interface MappedReadOptions extends ReadOptions {
  readonly sourceMaps?: MapChooser;
}

export interface GivenMap {
  readonly map: SourceMap;
  /** Its file's name, if it came from one. */
  readonly fileName?: string;
  /** The generated file that lies beside it, and its hashes with and without its link. */
  readonly beside?: { readonly hashes: readonly string[]; readonly text: string };
  /** Set once it was applied or warned of, in any trace. */
  isAccountedFor?: boolean;
}

/** A file that is the text that ran. */
export interface FoundScript {
  readonly text: string;
  /** Undefined if it has no map. */
  readonly link?: {
    /** Of the map, relative to the script. Empty if the map is inline. */
    readonly address: string;
    /** The map, or why there is none to be had. */
    readonly load: () => SourceMap | string;
  };
}

/** "rebuilt" is for a file of that very name which has a map, but another text. */
export type ScriptFinder = (version: ChunkVersion) => FoundScript | "rebuilt" | undefined;

/** What only Node can do. */
export interface MapFiles {
  readonly findScript: ScriptFinder;
  readonly readMap: (path: string | URL) => GivenMap;
}

interface Trial extends Fit {
  readonly given: GivenMap;
  readonly chunkMap: MappedChunk;
  /** The map lies beside the very text that ran. */
  readonly isProven: boolean;
  readonly isBesideAnother: boolean;
  readonly confirmedCallees: number;
  readonly fits: boolean;
  /** Functions that speak against it, though too few to be sure. */
  readonly astray: readonly string[];
}

type Script = FoundScript | "rebuilt" | null;

/** What was decided for one text, and on what evidence. */
interface Choice {
  readonly script: Script;
  readonly functions: ReadonlyMap<string, Definition>;
  readonly calls: readonly SampledCall[];
  readonly warnings: readonly string[];
  readonly chunkMap?: ChunkMap;
  readonly given?: GivenMap;
  /** It was tried on the text itself, so more functions would show nothing new. */
  readonly isSettled?: boolean;
}

interface Evidence extends Pick<Choice, "calls"> {
  readonly functions: readonly Definition[];
}

type Outcome = Pick<Choice, "chunkMap" | "given" | "isSettled">;

/** One chooser serves all the traces of a sum, so that a text is judged once, by all that they show. */
export class MapChooser implements MapFinder {
  readonly #given: readonly GivenMap[];
  #findScript: ScriptFinder | undefined;
  readonly #scriptsByChunkAndHash = new Map<string, Map<string | null, Script>>();
  readonly #choices = new Map<string, Choice>();

  constructor(given: readonly GivenMap[], findScript?: ScriptFinder) {
    this.#given = given;
    this.#findScript = findScript;
  }

  /** For the scripts that have not been found yet. */
  lookWith(findScript: ScriptFinder): void {
    this.#findScript = findScript;
    for (const scripts of this.#scriptsByChunkAndHash.values()) {
      for (const [hash, script] of scripts) {
        if (script === null || script === "rebuilt") {
          scripts.delete(hash);
        }
      }
    }
  }

  mayMap(version: ChunkVersion): boolean {
    return this.#given.length > 0 || this.#scriptOf(version)?.link !== undefined;
  }

  mapOf(
    version: ChunkVersion,
    definitions: readonly Definition[],
    warn: Warn,
    findCalls: () => readonly SampledCall[],
  ): ChunkMap | undefined {
    const script = this.#seek(version);
    if (this.#given.length === 0 && script !== "rebuilt" && script?.link === undefined) {
      return undefined;
    }
    // Without a hash, the chunk may be another text in each trace.
    let choice = version.sourceHash === null ? undefined : this.#choices.get(keyOf(version));
    const isNew = (definition: Definition): boolean =>
      definition.definedLine > 0 && !choice?.functions.has(nameWithColumn(definition));
    const added = choice?.isSettled ? [] : definitions.filter(isNew);
    if (choice?.script !== script || added.length > 0) {
      const functions = new Map(choice?.functions);
      added.forEach((definition) => functions.set(nameWithColumn(definition), definition));
      const needsCalls = this.#given.length > 0 && this.#scriptOf(version) === undefined;
      const calls = needsCalls ? distinctCalls([...(choice?.calls ?? []), ...findCalls()]) : [];
      const evidence = { functions: [...functions.values()], calls };
      const warnings: string[] = [];
      const outcome = this.#choose(version, evidence, choice?.given, (message) =>
        warnings.push(message),
      );
      choice = { script, functions, calls, warnings, ...outcome };
      this.#choices.set(keyOf(version), choice);
    }
    choice.warnings.forEach((message) => warn(message));
    return choice.chunkMap;
  }

  #choose(
    version: ChunkVersion,
    evidence: Evidence,
    chosenBefore: GivenMap | undefined,
    warn: Warn,
  ): Outcome {
    const trials = this.#given.map((given) => this.#try(given, version, evidence));
    const [best] = trials.filter(({ fits }) => fits).sort(bestFirst(chosenBefore));
    if (best !== undefined) {
      best.given.isAccountedFor = true;
      warnOfChanges(best.given.map, warn);
      warnOfDoubts(best, version.chunk, warn);
      return { chunkMap: best.chunkMap, given: best.given, isSettled: best.isProven };
    }
    const namesakes = this.#given.filter((given) => isNamedFor(given, version.chunk));
    const linked = this.#linkedMapOf(version, evidence.functions, warn);
    if (namesakes.length > 0 && linked === undefined) {
      namesakes.forEach((given) => (given.isAccountedFor = true));
      warn(misfit(listSome(namesakes.map(({ map }) => map.title)), version.chunk));
    } else if (this.#seek(version) === "rebuilt") {
      warn(
        `${version.chunk} has changed since it ran, so its source map is not applied; give the map of the build that ran with --source-map`,
      );
    }
    return { chunkMap: linked, isSettled: linked !== undefined && this.#given.length === 0 };
  }

  #seek(version: ChunkVersion): Script {
    const scripts = getOrInsert(
      this.#scriptsByChunkAndHash,
      version.chunk,
      () => new Map<string | null, Script>(),
    );
    return getOrInsert(scripts, version.sourceHash, () => this.#findScript?.(version) ?? null);
  }

  #scriptOf(version: ChunkVersion): FoundScript | undefined {
    const found = this.#seek(version);
    return found === "rebuilt" || found === null ? undefined : found;
  }

  #try(given: GivenMap, version: ChunkVersion, { functions, calls }: Evidence): Trial {
    const { map, beside } = given;
    const isProven = beside?.hashes.some((hash) => hash === version.sourceHash) ?? false;
    const isBesideAnother = beside !== undefined && !isProven && version.sourceHash !== null;
    const isNamed = isProven || isNamedFor(given, version.chunk);
    const text = isProven ? beside?.text : this.#scriptOf(version)?.text;
    const attempt = (code: GeneratedCode): Trial => {
      const chunkMap = new MappedChunk(code, sourceNamer(version.chunk));
      const fit = fitOf(functions, chunkMap, code);
      const { hits, sureHits, strangers, misses, overhangs, outsiders, squeezed } = fit;
      const isSure = sureHits > Math.max((hits - 1) / 2, overhangs, squeezed / HELPERS_PER_HIT);
      const hasEvidence = isNamed
        ? isSure || hits + overhangs + outsiders === 0
        : isSure && strangers < sureHits / 2;
      // Beside another text, it is probably that one's map.
      const mostMisses = beside === undefined ? hits / HITS_PER_MISS : 0;
      const isLikely = isProven || (hasEvidence && misses <= mostMisses);
      const drift = driftOf(functions, chunkMap, code);
      const { confirmedCallees, hasSwap } = callFitOf(isLikely && !isProven ? calls : [], code);
      const fits =
        isLikely && !(text === undefined ? drift.isCertain || hasSwap : contradictsMap(code));
      const astray = text === undefined ? drift.astray : [];
      return { given, chunkMap, ...fit, isProven, isBesideAnother, confirmedCallees, fits, astray };
    };
    if (text !== undefined) {
      return attempt(new GeneratedCode(map, { text }));
    }
    // Some tools escape wide characters, and others keep them.
    const guess = new ColumnGuess(map, functions);
    const ascii = attempt(new GeneratedCode(map));
    const raw = attempt(new GeneratedCode(map, { guess }));
    const lead = raw.sureHits - ascii.sureHits || raw.hits - ascii.hits;
    return lead > 0 || (lead === 0 && guess.hasNoRoomForEscapes) ? raw : ascii;
  }

  #linkedMapOf(
    version: ChunkVersion,
    functions: readonly Definition[],
    warn: Warn,
  ): ChunkMap | undefined {
    const { chunk } = version;
    const { text = "", link } = this.#scriptOf(version) ?? {};
    const map = link?.load();
    if (link === undefined || map === undefined) {
      return undefined;
    }
    if (typeof map === "string") {
      warn(`${chunk} is shown as it ran, since ${map}`);
      return undefined;
    }
    const code = new GeneratedCode(map, { text });
    const chunkMap = new MappedChunk(code, sourceNamer(chunk, link.address));
    const { hits, misses } = fitOf(functions, chunkMap, code);
    if (misses > hits || contradictsMap(code)) {
      warn(misfit(map.title, chunk));
      return undefined;
    }
    warnOfChanges(map, warn);
    return chunkMap;
  }
}

type Warn = (message: string) => void;

function distinctCalls(calls: readonly SampledCall[]): SampledCall[] {
  const textOf = ({ line, column, callee }: SampledCall): string =>
    `${line}:${column} ${nameWithColumn(callee)}`;
  return [...new Map(calls.map((call) => [textOf(call), call])).values()];
}

function keyOf({ sourceHash, chunk }: ChunkVersion): string {
  return `${sourceHash} ${chunk}`;
}

/** One for each of the `given` maps that no chunk had any use for, unless that was said before. */
export function takeUnusedMapWarnings(given: readonly GivenMap[]): string[] {
  const unused = given.filter(({ isAccountedFor }) => !isAccountedFor);
  unused.forEach((one) => (one.isAccountedFor = true));
  return unused.map(
    ({ map }) => `the source map ${map.title} does not fit any script that was sampled`,
  );
}

/** Two builds may differ only in their sources' lines. Their traces then take the maps in turn. */
function bestFirst(chosenBefore: GivenMap | undefined): (a: Trial, b: Trial) => number {
  const isSpent = ({ given }: Trial): number =>
    given === chosenBefore ? -1 : Number(given.isAccountedFor ?? false);
  return (a, b) =>
    Number(b.isProven) - Number(a.isProven) ||
    a.misses - b.misses ||
    b.hits - a.hits ||
    b.confirmedCallees - a.confirmedCallees ||
    isSpent(a) - isSpent(b);
}

function misfit(title: string, chunk: string): string {
  return `the source map ${title} does not fit the ${chunk} that ran, and is not applied to it; it may be from another build`;
}

function warnOfDoubts({ given, astray, isBesideAnother }: Trial, chunk: string, warn: Warn): void {
  const risk = "if it is from another build, names and lines may be wrong";
  if (astray.length > 0) {
    warn(`the source map ${given.map.title} does not fit ${listSome(astray)} in ${chunk}; ${risk}`);
  } else if (isBesideAnother) {
    warn(
      `the script beside the source map ${given.map.title} is not the ${chunk} that ran; ${risk}`,
    );
  }
}

function warnOfChanges({ title, changedSources }: SourceMap, warn: Warn): void {
  if (changedSources.length > 0) {
    warn(`${listSome(changedSources)} changed after ${title} was made, so names may stay minified`);
  }
}

function isNamedFor({ map, fileName }: GivenMap, chunk: string): boolean {
  const names = [map.file, fileName?.replace(/\.map$/i, "")];
  return names.some((name) => name !== undefined && baseNameOf(name) === baseNameOf(chunk));
}

function baseNameOf(address: string): string {
  return address
    .replace(/[?#].*/, "")
    .replace(/.*[/\\]/, "")
    .toLowerCase();
}

/** Names sources from where the chunk is, so that it does not matter where the map was moved to. */
function sourceNamer(chunk: string, mapAddress = ""): (address: string) => string {
  const script = chunk.replaceAll("\\", "/");
  const base = mapAddress === "" ? script : resolveUri(mapAddress, script);
  const paths = new Map<string, string>();
  return (address) =>
    getOrInsert(paths, address, () => {
      const path = resolveUri(decodeAddress(address).replaceAll("\\", "/"), base);
      // A chunk that was named without its folders has none for the source to climb out of.
      const climb = script.startsWith("../") ? /^\.\// : /^(\.\.?\/)+/;
      return path.replace(climb, "").replace(/^file:\/\/(\/(?=[a-z]:))?/i, "");
    });
}

/** Some tools write a source's address as a URL, and others as a path, which may hold a `%`. */
export function decodeAddress(address: string): string {
  try {
    return decodeURI(address);
  } catch {
    return address;
  }
}
