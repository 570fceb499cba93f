import type { AddressStack } from "./event-reader.js";
import { foreignFrame, guestFrame, NO_STACK_FRAME, UNNAMED_FRAME } from "./frames.js";
import type { Method, MethodSource, Module } from "./known-events.js";
import { getOrInsert } from "./maps.js";
import type { Frame, Location } from "./profile.js";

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
  readonly #symbols: SymbolTable;
  readonly #sortedMethods: readonly Method[];
  readonly #framesByName = new Map<string, Frame>();
  readonly #locationsByAddress = new Map<number, Location>();

  constructor(symbols: SymbolTable) {
    this.#symbols = symbols;
    this.#sortedMethods = [...symbols.methodsByStart.values()].sort((a, b) => a.start - b.start);
  }

  /** The stack's locations, root first. */
  resolve(stack: AddressStack): Location[] {
    if (stack.length === 0) {
      return [this.#location(NO_STACK_FRAME)];
    }
    const locations = stack.map((address) =>
      getOrInsert(this.#locationsByAddress, address, () => this.#locate(address)),
    );
    return locations.reverse();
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

function findMethod(sortedMethods: readonly Method[], address: number): Method | undefined {
  let nearest: Method | undefined;
  let low = 0;
  let high = sortedMethods.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    const method = sortedMethods[middle];
    if (method !== undefined && method.start <= address) {
      nearest = method;
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return nearest !== undefined && address < nearest.start + nearest.size ? nearest : undefined;
}
