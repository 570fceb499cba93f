import { StandIns } from "../host/stand-ins.js";
import type { Stack } from "./stack.js";

/** Stands for a Lua coroutine or userdata. All it can do is go back to the Lua it came from. */
class LuaReference {
  readonly [Symbol.toStringTag] = "LuaReference";
}

/** The Lua functions, coroutines and userdata that JavaScript holds, anchored in the registry. */
export class References {
  readonly #stack: Stack;
  readonly #call: (reference: object, args: unknown[]) => unknown;
  readonly #standIns = new StandIns();

  constructor(stack: Stack, call: (reference: object, args: unknown[]) => unknown) {
    this.#stack = stack;
    this.#call = call;
  }

  /** The same Lua value always gives the same object, for as long as JavaScript keeps that. */
  standInFor(index: number, isFunction: boolean): object {
    const stack = this.#stack;
    const pointer = stack.module._lua_topointer(stack.thread, index);
    const known = this.#standIns.find(pointer);
    if (known !== undefined) {
      return known;
    }

    stack.module._lua_pushvalue(stack.thread, index);
    stack.perform((module, thread) => module._spl_host_take_reference(thread));
    const reference = stack.module._lua_tonumberx(stack.thread, -1, 0);
    stack.pop();

    const standIn: object = isFunction
      ? (...args: unknown[]) => this.#call(standIn, args)
      : new LuaReference();
    this.#standIns.add(standIn, pointer, reference);
    return standIn;
  }

  /** Pushes the Lua value behind `value`, or returns false if it stands for none. */
  push(value: object): boolean {
    const reference = this.#standIns.referenceOf(value);
    if (reference !== undefined) {
      this.#stack.module._spl_host_push_reference(this.#stack.thread, reference);
    }
    return reference !== undefined;
  }

  /** Lets Lua collect the values whose stand-ins JavaScript has collected. */
  dropCollected(): void {
    this.#standIns.dropCollected((reference) => {
      this.#stack.module._spl_host_drop_reference(this.#stack.thread, reference);
    });
  }
}
