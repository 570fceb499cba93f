import type { CallTree } from "./call-tree.js";
import { foreignFrame, guestFrame, NO_STACK_FRAME, UNNAMED_FRAME } from "./frames.js";
import type { Method, MethodSource, Module } from "./known-events.js";
import { getOrInsert, indexAtOrBelow } from "./maps.js";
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
  readonly #framesByName = new Map<string, Frame>();
  readonly #locationsByAddress = new Map<number, Location>();

  constructor(tree: CallTree, symbols: SymbolTable) {
    this.#tree = tree;
    this.#symbols = symbols;
    this.#sortedMethods = [...symbols.methodsByStart.values()].sort((a, b) => a.start - b.start);
  }

  /** The frames of all the methods that the trace names. */
  frames(): Frame[] {
    return [...new Set(this.#sortedMethods.map(({ start }) => this.#locate(start).frame))];
  }

  /** The locations of a node of the tree, root first. */
  resolve(node: number): Location[] {
    const locations = this.#tree
      .addressesOf(node)
      .map((address) => this.#locationsByAddress.get(address) ?? this.#remember(address));
    return locations.length > 0 ? locations : [this.#location(NO_STACK_FRAME)];
  }

  #remember(address: number): Location {
    const location = this.#locate(address);
    this.#locationsByAddress.set(address, location);
    return location;
  }

  #locate(address: number): Location {
    const method = findMethod(this.#sortedMethods, address);
    if (method === undefined) {
      return this.#location(UNNAMED_FRAME);
    }
    const source = this.#symbols.sourcesByMethodId.get(method.methodId);
    if (source === undefined) {
      const modulePath = this.#symbols.pathsByModuleId.get(method.moduleId);
      return this.#location(foreignFrame(method, modulePath));
    }
    const frame = guestFrame(method, source);
    const line = frame.kind === "script" ? source.definedLine + (address - method.start) : 0;
    return this.#location(frame, line, source.tier);
  }

  #location(frame: Frame, line = 0, tier = 0): Location {
    return { frame: getOrInsert(this.#framesByName, frame.name, () => frame), line, tier };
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
