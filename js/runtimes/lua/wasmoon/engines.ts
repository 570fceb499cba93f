import { LUA_REGISTRYINDEX, type LuaGlobal, type LuaState, type LuaThread } from "wasmoon";
import { finalizers } from "../../shared/finalizers.js";
import type { WasmoonModule } from "./exports.js";

/** wasmoon's types keep `parent` private. */
export function globalOf(thread: LuaThread): LuaThread {
  return (thread as unknown as { parent?: LuaThread }).parent ?? thread;
}

/** The engines of one module, and what they hold that wasmoon would not free. */
export class Engines {
  readonly #module: WasmoonModule;
  readonly #open = new Map<LuaState, LuaGlobal>();
  /** Unlike `isClosed`, this leaves out an engine whose finalizers are still running. */
  readonly #freed = new WeakSet<LuaThread>();
  /** The main thread of each `await` that has not resumed, by the function that would resume it. */
  readonly #continuations = new Map<number, LuaState>();

  constructor(module: WasmoonModule) {
    this.#module = module;
  }

  add(global: LuaGlobal): void {
    this.#open.set(global.address, global);
  }

  /** There is none for a state that was made through the C API. */
  threadAt(state: LuaState): LuaThread | undefined {
    return this.#open.get(this.#module._spl_wasmoon_main_thread(state))?.stateToThread(state);
  }

  checkOpen(thread: LuaThread): void {
    if (this.#freed.has(globalOf(thread))) {
      throw new Error("this Lua engine is closed");
    }
  }

  /** Pops a value, and keeps it from Lua's collector until the result is called. */
  anchor(thread: LuaThread): () => void {
    const weakGlobal = new WeakRef(globalOf(thread));
    const reference = thread.lua.luaL_ref(thread.address, LUA_REGISTRYINDEX);
    return () => {
      const global = weakGlobal.deref();
      if (global?.isClosed() === false) {
        global.lua.luaL_unref(global.address, LUA_REGISTRYINDEX, reference);
      }
    };
  }

  /** The same, for as long as `owner` lives. */
  anchorFor(owner: object, thread: LuaThread): void {
    finalizers.register(owner, this.anchor(thread));
  }

  noteContinuation(pointer: number, state: LuaState): void {
    this.#continuations.set(pointer, this.#module._spl_wasmoon_main_thread(state));
  }

  forgetContinuation(pointer: number): void {
    this.#continuations.delete(pointer);
  }

  close(global: LuaGlobal, stockClose: () => void): void {
    const { lua, address } = global;
    if (global.isClosed()) {
      return;
    }
    if (this.#module._spl_wasmoon_is_running(address)) {
      queueMicrotask(() => global.close());
      return;
    }

    // wasmoon lets go of a reference after it has freed the state.
    const { luaL_unref } = lua;
    lua.luaL_unref = () => undefined;
    try {
      stockClose();
    } finally {
      lua.luaL_unref = luaL_unref;
      this.#open.delete(address);
      this.#freed.add(global);
    }
    for (const [pointer, mainThread] of this.#continuations) {
      if (mainThread === address) {
        this.#module.removeFunction(pointer);
      }
    }
  }
}
