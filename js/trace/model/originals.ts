// What the reader asks of source maps. js/trace/maps has the answers.

import type { Definition } from "../../base/frame-names.js";
import { getOrInsert, groupBy } from "../../base/maps.js";
import type { Frame, Location, Originals } from "./profile.js";

/** One text that ran under a chunk's name. */
export interface ChunkVersion {
  readonly chunk: string;
  readonly sourceHash: string | null;
}

/** What one sampled place of generated code stands for. */
export interface MappedSite {
  /** The caller first. There are two in inlined code. */
  readonly places: readonly Pick<Location, "frame" | "line" | "column">[];
  /** It is top-level code that a bundler wrapped in a function, whose call is no frame of a source. */
  readonly isWrapper?: boolean;
}

/** Each answer is undefined for code that came from no source. */
export interface ChunkMap {
  frameOf(generated: Definition): Frame | undefined;
  locate(generated: Definition, line: number, column: number): MappedSite | undefined;
  /** Of a source that the map holds, and that a frame was given for. */
  textOf(sourceHash: string): string | undefined;
}

/** A place at which one function was sampled while it called another of the same text. */
export interface SampledCall extends Pick<Location, "line" | "column"> {
  readonly callee: Frame;
}

export interface MapFinder {
  /** Asked while the trace is read, since columns are kept only for a map's sake. */
  mayMap(version: ChunkVersion): boolean;
  /** `functions` and `findCalls` give all that the trace has of that text, perhaps more than once. */
  mapOf(
    version: ChunkVersion,
    functions: readonly Definition[],
    warn: (message: string) => void,
    findCalls: () => readonly SampledCall[],
  ): ChunkMap | undefined;
}

/** The maps of one trace's chunks. */
export class ChunkMaps implements Originals {
  readonly warnings = new Set<string>();
  readonly #mapsByChunk = new Map<string | null, Map<string | null, ChunkMap>>();

  /** `frames` are not yet merged, so each has the hash of one text. */
  constructor(
    frames: Iterable<Frame>,
    finder: MapFinder | undefined,
    findCalls: () => SampledCall[],
  ) {
    let calls: SampledCall[] | undefined;
    for (const [chunk, ofChunk] of groupBy(frames, ({ chunk }) => chunk)) {
      for (const [sourceHash, functions] of groupBy(ofChunk, ({ sourceHash }) => sourceHash)) {
        const findOwnCalls = (): SampledCall[] =>
          (calls ??= findCalls()).filter(
            ({ callee }) => callee.chunk === chunk && callee.sourceHash === sourceHash,
          );
        const map =
          chunk !== null &&
          finder?.mapOf(
            { chunk, sourceHash },
            functions,
            (message) => this.warnings.add(message),
            findOwnCalls,
          );
        if (map) {
          getOrInsert(this.#mapsByChunk, chunk, () => new Map()).set(sourceHash, map);
        }
      }
    }
  }

  get isEmpty(): boolean {
    return this.#mapsByChunk.size === 0;
  }

  get mappedChunks(): string[] {
    return [...this.#mapsByChunk.keys()].filter((chunk) => chunk !== null);
  }

  mapOf({ chunk, sourceHash }: Frame): ChunkMap | undefined {
    return this.#mapsByChunk.get(chunk)?.get(sourceHash);
  }

  definitionOf(generated: Definition): Definition {
    return this.#latestMapOf(generated)?.frameOf(generated) ?? generated;
  }

  lineOf(generated: Definition, line: number): number {
    return this.#latestMapOf(generated)?.locate(generated, line, 0)?.places[0]?.line ?? line;
  }

  textOf(sourceHash: string): string | undefined {
    const maps = [...this.#mapsByChunk.values()].flatMap((versions) => [...versions.values()]);
    return maps.map((map) => map.textOf(sourceHash)).find((text) => text !== undefined);
  }

  #latestMapOf({ chunk }: Definition): ChunkMap | undefined {
    return [...(this.#mapsByChunk.get(chunk)?.values() ?? [])].at(-1);
  }
}
