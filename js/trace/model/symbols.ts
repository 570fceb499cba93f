import type { CallTree, Site } from "./call-tree.js";
import {
  foreignFrame,
  guestFrame,
  mergeFrames,
  NO_STACK_FRAME,
  UNNAMED_FRAME,
  wholeOf,
} from "./frames.js";
import type { Method, MethodSource, Module } from "../decode/known-events.js";
import { indexAtOrBelow } from "../../base/maps.js";
import type { Frame, Location, Stack } from "./profile.js";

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

/** Names addresses. It needs the finished table, since .NET names most methods only at the end. */
export class StackResolver {
  readonly #tree: CallTree;
  readonly #symbols: SymbolTable;
  readonly #sortedMethods: readonly Method[];
  readonly #framesByMethod: ReadonlyMap<Method, Frame>;
  readonly #locationsByAddress = new Map<number, Location>();

  constructor(tree: CallTree, symbols: SymbolTable) {
    this.#tree = tree;
    this.#symbols = symbols;
    this.#sortedMethods = [...symbols.methodsByStart.values()].sort((a, b) => a.start - b.start);
    this.#framesByMethod = mergeFrames(
      new Map(this.#sortedMethods.map((method) => [method, this.#draftFrame(method)])),
    );
  }

  /** The frames of all the methods that the trace names. */
  frames(): Frame[] {
    return [...new Set(this.#framesByMethod.values())];
  }

  /** The locations of a node of the tree, root first. */
  resolve(node: number): Location[] {
    const locations = this.#tree
      .addressesOf(node)
      .map((address) => this.#locationsByAddress.get(address) ?? this.#remember(address));
    return locations.length > 0 ? locations : [wholeOf(NO_STACK_FRAME)];
  }

  #draftFrame(method: Method): Frame {
    const source = this.#symbols.sourcesByMethodId.get(method.methodId);
    return source === undefined
      ? foreignFrame(method, this.#symbols.pathsByModuleId.get(method.moduleId))
      : guestFrame(method, source);
  }

  #remember(address: number): Location {
    const location = this.#locate(this.#tree.siteAt(address));
    this.#locationsByAddress.set(address, location);
    return location;
  }

  #locate({ address, column }: Site): Location {
    const method = findMethod(this.#sortedMethods, address);
    if (method === undefined) {
      return wholeOf(UNNAMED_FRAME);
    }
    const frame = this.#framesByMethod.get(method) as Frame;
    const source = this.#symbols.sourcesByMethodId.get(method.methodId);
    if (source === undefined) {
      return wholeOf(frame);
    }
    const line = frame.kind === "script" ? source.definedLine + (address - method.start) : 0;
    return { frame, line, column, tier: source.tier, sourceHash: source.sourceHash };
  }
}

/** A stack that stays a node of the tree until its locations are asked for. */
export class LazyStack implements Stack {
  readonly #resolver: StackResolver;
  readonly #node: number;

  constructor(resolver: StackResolver, node: number) {
    this.#resolver = resolver;
    this.#node = node;
  }

  get locations(): Location[] {
    return this.#resolver.resolve(this.#node);
  }
}

function findMethod(sortedMethods: readonly Method[], address: number): Method | undefined {
  const nearest = sortedMethods[indexAtOrBelow(sortedMethods, address, ({ start }) => start)];
  return nearest !== undefined && address < nearest.start + nearest.size ? nearest : undefined;
}
