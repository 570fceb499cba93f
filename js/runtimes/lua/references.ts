import type { GuestHeap } from "../shared/pressure.js";
import { StandIns } from "../shared/stand-ins.js";
import type { Stack } from "./stack.js";

/** Stands for a Lua coroutine or userdata. All it can do is go back to the Lua it came from. */
class LuaReference {
  readonly [Symbol.toStringTag] = "LuaReference";
}

/** The Lua functions, coroutines and userdata that JavaScript holds, anchored in the registry. */
export class References {
  readonly #stack: Stack;
  readonly #call: (reference: object, args: unknown[]) => unknown;
  readonly #standIns: StandIns;

  constructor(
    stack: Stack,
    heap: GuestHeap,
    call: (reference: object, args: unknown[]) => unknown,
  ) {
    this.#stack = stack;
    this.#call = call;
    this.#standIns = new StandIns(heap, (reference) =>
      stack.module._spl_host_drop_reference(stack.thread, reference),
    );
  }

  /** The same Lua value always gives the same object, for as long as JavaScript keeps that. */
  standInFor(index: number, isFunction: boolean): object {
    const stack = this.#stack;
    const pointer = stack.module._lua_topointer(stack.thread, index);
    const known = this.#standIns.find(pointer);
    if (known !== undefined) {
      return known;
    }

    const standIn: object = isFunction
      ? (...args: unknown[]) => this.#call(standIn, args)
      : new LuaReference();
    this.#standIns.add(standIn, this.#takeReference(index), pointer);
    return standIn;
  }

  /** A new stand-in for the value at `index`, which nothing else will be given. */
  anchor(index: number): object {
    const standIn = new LuaReference();
    this.#standIns.add(standIn, this.#takeReference(index));
    return standIn;
  }

  /** Pushes the Lua value behind `value`, or returns false if it stands for none. */
  push(value: object): boolean {
    const { module, thread } = this.#stack;
    const isStandIn = this.#standIns.has(value);
    if (isStandIn) {
      module._spl_host_push_reference(thread, this.#standIns.referenceOf(value));
    }
    return isStandIn;
  }

  release(value: object): void {
    this.#standIns.release(value);
  }

  /** Lets Lua collect the values whose stand-ins JavaScript has collected. */
  dropCollected(): void {
    this.#standIns.dropCollected();
  }

  #takeReference(index: number): number {
    const stack = this.#stack;
    stack.module._lua_pushvalue(stack.thread, index);
    stack.perform((module, thread) => module._spl_host_take_reference(thread));
    const reference = stack.module._lua_tonumberx(stack.thread, -1, 0);
    stack.pop();
    return reference;
  }
}
