import type { CallTree, Site } from "./call-tree.js";
import {
  foreignFrame,
  guestFrame,
  MAIN,
  mergeFrames,
  NO_STACK_FRAME,
  UNNAMED_FRAME,
  wholeOf,
} from "./frames.js";
import type { Method, MethodSource, Module } from "../decode/known-events.js";
import { indexAtOrBelow } from "../../base/maps.js";
import { ROOT } from "../../base/number-tree.js";
import { ChunkMaps, type MapFinder, type SampledCall } from "./originals.js";
import type { Frame, Location, LocationTree, Stack, Tag } from "./profile.js";

/** The naming events of a trace. Rundown repeats them, so the latest of each replaces the rest. */
export class SymbolTable {
  readonly methodsByStart = new Map<number, Method>();
  readonly sourcesByMethodId = new Map<bigint, MethodSource>();
  readonly pathsByModuleId = new Map<bigint, string>();

  addMethod(method: Method): void {
    this.methodsByStart.set(method.start, method);
  }

  addSource(source: MethodSource): void {
    this.sourcesByMethodId.set(source.methodId, source);
  }

  addModule(module: Module): void {
    this.pathsByModuleId.set(module.moduleId, module.path);
  }
}

/** The locations that one address stands for, of which only a source map makes more than one. */
interface Resolved {
  readonly locations: readonly Location[];
  readonly isWrapper?: boolean;
}

/** Names addresses. It needs the finished table, since .NET names most methods only at the end. */
export class StackResolver {
  readonly maps: ChunkMaps;
  /** Undefined under a source map, which can make an address several locations, or none. */
  readonly locationTree: LocationTree | undefined;
  readonly #tree: CallTree;
  readonly #symbols: SymbolTable;
  readonly #sortedMethods: readonly Method[];
  readonly #draftsByMethod: ReadonlyMap<Method, Frame>;
  readonly #framesByDraft: ReadonlyMap<Frame, Frame>;
  readonly #resolvedByAddress = new Map<number, Resolved>();

  constructor(tree: CallTree, symbols: SymbolTable, mapFinder?: MapFinder) {
    this.#tree = tree;
    this.#symbols = symbols;
    this.#sortedMethods = [...symbols.methodsByStart.values()].sort((a, b) => a.start - b.start);
    this.#draftsByMethod = new Map(
      this.#sortedMethods.map((method) => [method, this.#draftFrame(method)]),
    );
    this.maps = new ChunkMaps(this.#draftsByMethod.values(), mapFinder, () => this.#sampledCalls());

    // Under a map, which frames there are depends on where the samples fell.
    const unsampled = new Map(this.#draftsByMethod);
    const sampled = new Map<number, Resolved>();
    for (const address of this.maps.isEmpty ? [] : tree.addresses()) {
      const site = tree.siteAt(address);
      const method = findMethod(this.#sortedMethods, site.address);
      if (method !== undefined) {
        sampled.set(address, this.#locateIn(method, site));
        unsampled.delete(method);
      }
    }
    this.#framesByDraft = mergeFrames([
      ...[...unsampled.values()].map((draft) => this.maps.mapOf(draft)?.frameOf(draft) ?? draft),
      ...[...sampled.values()].flatMap(({ locations }) => locations.map(({ frame }) => frame)),
    ]);
    sampled.forEach((drafted, address) => this.#remember(address, drafted));

    const nodes = this.maps.isEmpty ? tree.untagged : undefined;
    this.locationTree = nodes && {
      size: nodes.size,
      parentOf: (node) => nodes.parentOf(node),
      locationOf: (node) => this.#resolved(nodes.itemOf(node)).locations[0] as Location,
    };
  }

  /** The frames of all the methods that the trace names. */
  frames(): Frame[] {
    return [...new Set(this.#framesByDraft.values())];
  }

  /** The locations of a node of the tree, root first. */
  resolve(node: number): Location[] {
    const stack: Location[] = [];
    for (const address of this.#tree.addressesOf(node)) {
      const { locations, isWrapper } = this.#resolved(address);
      if (isWrapper && stack.at(-1)?.frame.functionName === MAIN) {
        stack.pop();
      }
      for (const location of locations) {
        stack.push(location);
      }
    }
    return stack.length > 0 ? stack : [wholeOf(NO_STACK_FRAME)];
  }

  tagsOf(node: number): readonly Tag[] | undefined {
    return this.#tree.tagsOf(node);
  }

  #sampledCalls(): SampledCall[] {
    return this.#tree.calls().flatMap(([from, to]) => {
      const { address, column } = this.#tree.siteAt(from);
      const methods = [address, this.#tree.siteAt(to).address].map((at) =>
        findMethod(this.#sortedMethods, at),
      );
      const [caller, callee] = methods.map((method) => method && this.#draftsByMethod.get(method));
      const isInOneText =
        caller?.chunk === callee?.chunk && caller?.sourceHash === callee?.sourceHash;
      return caller && callee && isInOneText
        ? { line: caller.definedLine + address - (methods[0] as Method).start, column, callee }
        : [];
    });
  }

  #resolved(address: number): Resolved {
    return this.#resolvedByAddress.get(address) ?? this.#remember(address, this.#locate(address));
  }

  #draftFrame(method: Method): Frame {
    const source = this.#symbols.sourcesByMethodId.get(method.methodId);
    return source === undefined
      ? foreignFrame(method, this.#symbols.pathsByModuleId.get(method.moduleId))
      : guestFrame(method, source);
  }

  #remember(address: number, drafted: Resolved): Resolved {
    // Spelt out, so that all have one shape, which keeps the loops over them fast.
    const locations = drafted.locations.map(({ frame, line, column, tier, sourceHash }) => {
      return { frame: this.#framesByDraft.get(frame) ?? frame, line, column, tier, sourceHash };
    });
    const resolved = { locations, isWrapper: drafted.isWrapper };
    this.#resolvedByAddress.set(address, resolved);
    return resolved;
  }

  #locate(address: number): Resolved {
    const site = this.#tree.siteAt(address);
    const method = findMethod(this.#sortedMethods, site.address);
    return method ? this.#locateIn(method, site) : { locations: [wholeOf(UNNAMED_FRAME)] };
  }

  /** With drafts for frames. */
  #locateIn(method: Method, { address, column }: Site): Resolved {
    const frame = this.#draftsByMethod.get(method) as Frame;
    const source = this.#symbols.sourcesByMethodId.get(method.methodId);
    if (source === undefined) {
      return { locations: [wholeOf(frame)] };
    }
    const line = frame.kind === "script" ? source.definedLine + (address - method.start) : 0;
    const { tier, sourceHash } = source;
    const mapped = this.maps.mapOf(frame)?.locate(frame, line, column);
    if (mapped === undefined) {
      return { locations: [{ frame, line, column, tier, sourceHash }] };
    }
    return {
      locations: mapped.places.map((place) => ({
        ...place,
        tier,
        sourceHash: place.frame.sourceHash,
      })),
      isWrapper: mapped.isWrapper,
    };
  }
}

export type NodeResolver = Pick<StackResolver, "resolve" | "tagsOf"> &
  Partial<Pick<StackResolver, "locationTree">>;

/** A stack that stays a node of the tree until its locations are asked for. */
export class LazyStack implements Stack {
  readonly #resolver: NodeResolver;
  readonly #node: number;

  constructor(resolver: NodeResolver, node: number) {
    this.#resolver = resolver;
    this.#node = node;
  }

  get locations(): Location[] {
    return this.#resolver.resolve(this.#node);
  }

  get leaf(): Stack["leaf"] {
    const tree = this.#resolver.locationTree;
    return tree && this.#node !== ROOT ? { tree, node: this.#node } : undefined;
  }

  get tags(): readonly Tag[] | undefined {
    return this.#resolver.tagsOf(this.#node);
  }
}

function findMethod(sortedMethods: readonly Method[], address: number): Method | undefined {
  const nearest = sortedMethods[indexAtOrBelow(sortedMethods, address, ({ start }) => start)];
  return nearest !== undefined && address < nearest.start + nearest.size ? nearest : undefined;
}
