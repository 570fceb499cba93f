import { nameWithColumn } from "../../base/frame-names.js";
import { getOrInsert, groupBy } from "../../base/maps.js";
import { DefinedStack } from "../decode/event-reader.js";
import { CallTree } from "../model/call-tree.js";
import { mergeFrames } from "../model/frames.js";
import type { Frame, Location, Originals, Profile, Stack } from "../model/profile.js";
import type { NodeResolver } from "../model/symbols.js";

/** Gives a stack of one profile its node. */
export type NodeFinder = (stack: Stack) => number;

/**
 * Joins the stacks of many profiles by what they read as. An address means something only in its own
 * trace, so here a location's number stands in for it. Nothing of a profile is kept but what is new.
 */
export class StackTable {
  readonly #tree: CallTree;
  /** A frame for each function and text. They are merged at the end, as those of one trace are. */
  readonly #draftsByName = new Map<string, Map<string | null, Frame[]>>();
  readonly #locations: Location[] = [];
  readonly #numbersByDraftAndLine = new Map<Frame, Map<number, number[]>>();
  readonly #heldTexts = new Map<string, string | undefined>();
  readonly #originalsByChunk = new Map<string | null, Originals>();

  constructor(keepsTags?: boolean) {
    this.#tree = new CallTree(keepsTags);
  }

  get foldedStacks(): number {
    return this.#tree.foldedStacks;
  }

  take({ frames, originals }: Profile): NodeFinder {
    originals.mappedChunks.forEach((chunk) => this.#originalsByChunk.set(chunk, originals));
    const drafts = new Map(frames.map((frame) => [frame, this.#draftOf(frame)]));
    const numbers = new Map<Location, number>();
    const numberOf = (location: Location): number => {
      let number = numbers.get(location);
      if (number === undefined) {
        const frame = drafts.get(location.frame) ?? this.#draftOf(location.frame);
        number = this.#numberOf(location, frame, originals);
        numbers.set(location, number);
      }
      return number;
    };
    return ({ locations, tags = [] }) =>
      this.#tree.nodeOf(new DefinedStack(locations.map(numberOf).reverse()), tags);
  }

  finish(): NodeResolver & Pick<Profile, "frames" | "originals"> {
    const aligned = alignColumns(
      [...this.#draftsByName.values()].flatMap((all) => [...all.values()].flat()),
    );
    const merged = mergeFrames([...aligned.values()]);
    const locations = this.#locations.map((location) => ({
      ...location,
      frame: merged.get(aligned.get(location.frame) as Frame) as Frame,
    }));
    const mapped = this.#originalsByChunk;
    return {
      resolve: (node) => this.#tree.addressesOf(node).map((at) => locations[at] as Location),
      tagsOf: (node) => this.#tree.tagsOf(node),
      frames: [...new Set(merged.values())],
      originals: {
        mappedChunks: [...mapped.keys()].filter((chunk) => chunk !== null),
        definitionOf: (code) => mapped.get(code.chunk)?.definitionOf(code) ?? code,
        lineOf: (code, line) => mapped.get(code.chunk)?.lineOf(code, line) ?? line,
        textOf: (sourceHash) => this.#heldTexts.get(sourceHash),
      },
    };
  }

  #draftOf(frame: Frame): Frame {
    const byHash = getOrInsert(
      this.#draftsByName,
      frame.name,
      () => new Map<string | null, Frame[]>(),
    );
    const twins = getOrInsert(byHash, frame.sourceHash, () => []);
    const draft = twins.find(({ definedColumn }) => definedColumn === frame.definedColumn);
    if (draft === undefined) {
      twins.push(frame);
    }
    return draft ?? frame;
  }

  #numberOf(location: Location, frame: Frame, originals: Originals): number {
    const { line, column, tier, sourceHash } = location;
    // Few share a line, and joining the rest into a key would take longer than the search.
    const byLine = getOrInsert(
      this.#numbersByDraftAndLine,
      frame,
      () => new Map<number, number[]>(),
    );
    const numbers = getOrInsert(byLine, line, () => []);
    let number = numbers.find((at) => {
      const known = this.#locations[at];
      return known?.column === column && known.tier === tier && known.sourceHash === sourceHash;
    });
    if (number === undefined) {
      number = this.#locations.push({ ...location, frame }) - 1;
      numbers.push(number);
      if (sourceHash !== null) {
        getOrInsert(this.#heldTexts, sourceHash, () => originals.textOf(sourceHash));
      }
    }
    return number;
  }
}

/**
 * Columns tell apart the functions of one text that read alike. Where no text has two, a function
 * that was indented anew, or recorded by a release without columns, is still one function.
 */
function alignColumns(drafts: readonly Frame[]): Map<Frame, Frame> {
  const aligned = new Map<Frame, Frame>();
  const bareNameOf = (frame: Frame): string => nameWithColumn({ ...frame, definedColumn: 0 });
  for (const [name, alike] of groupBy(drafts, bareNameOf)) {
    const placed = alike.filter(({ definedColumn }) => definedColumn > 0);
    const hasTwins = new Set(placed.map(({ sourceHash }) => sourceHash)).size < placed.length;
    const definedColumn = placed[0]?.definedColumn ?? 0;
    for (const frame of alike) {
      aligned.set(frame, { ...frame, name, ...(hasTwins ? {} : { definedColumn }) });
    }
  }
  return aligned;
}
