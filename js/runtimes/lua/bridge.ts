import { exitCodeOf } from "../../record/module/emscripten.js";
import { messageOf } from "../shared/errors.js";
import type { Guest } from "../shared/guest.js";
import { Handles, type Lent } from "../shared/handles.js";
import type { Lifeline } from "../../record/module/lifeline.js";
import type { GuestStatus } from "../shared/status.js";
import { CopyMeter } from "../shared/limits.js";
import { argumentsFor, readFor } from "../shared/live.js";
import { LuaError } from "./errors.js";
import {
  Kind,
  LUA_MULTRET,
  type LuaHost,
  type LuaModule,
  Operation,
  type Thread,
} from "./exports.js";
import { Limiter } from "./limiter.js";
import { operate } from "./live-access.js";
import { References } from "./references.js";
import { Rejections } from "./rejections.js";
import { Stack } from "./stack.js";
import { ToJs } from "./to-js.js";
import { ToLua } from "./to-lua.js";

/** Lua puts a position in front of a message that it raises again. */
function isRethrown(message: string, original: string): boolean {
  return message === original || message.endsWith(`: ${original}`);
}

/** Calls and errors across the border, in both directions. */
export class Bridge implements LuaHost {
  readonly stack: Stack;
  readonly toJs: ToJs;
  readonly toLua: ToLua;
  readonly references: References;
  readonly rejections: Rejections;
  readonly #lifeline: Lifeline;
  readonly #status: GuestStatus;
  readonly #limiter: Limiter;
  readonly #handles = new Handles();
  /** If this error unwinds back into Lua, it is again the very table that was raised. */
  #lastRaised: { readonly error: LuaError; readonly table: object } | undefined;
  /** If Lua lets this error through, it is the cause of the LuaError that comes out. */
  #lastThrown: { readonly message: string; readonly error: unknown } | undefined;

  constructor(guest: Guest<LuaModule>, libraryFlags: number) {
    const { module, status, marshal, limits } = guest;
    const { lifeline } = status;
    const mainThread = module._spl_host_open(libraryFlags);
    if (mainThread === 0) {
      throw new LuaError("not enough memory");
    }
    this.#lifeline = lifeline;
    this.#status = status;
    this.#limiter = new Limiter(module, mainThread, limits);
    this.stack = new Stack(module, lifeline, marshal, mainThread);
    const heap = { size: () => this.heapSize, limit: limits.memoryBytes };
    this.references = new References(this.stack, heap, (callee, args) =>
      this.use(() => {
        this.references.push(callee);
        return this.callPushed(argumentsFor(callee, args));
      }),
    );
    const meter = new CopyMeter(limits, (isTooLarge) => this.#limiter.checkCopy(isTooLarge));
    this.rejections = new Rejections(guest.printError);
    this.toJs = new ToJs(this.stack, this.#handles, this.references, this.rejections, meter);
    this.toLua = new ToLua(this.stack, this.#handles, this.references);
    module.luaHost = this;
  }

  get heapSize(): number {
    return this.stack.module._spl_host_heap_size(this.stack.thread);
  }

  /** Runs `work` on the stack, and leaves that as it was. */
  use<Result>(work: () => Result): Result {
    this.#status.checkUsable();
    const top = this.stack.top;
    const isOutermost = this.#limiter.begin();
    this.#status.beginUse();
    try {
      this.#limiter.throwIfPassed();
      this.stack.reserve(0);
      this.references.dropCollected();
      const result = work();
      this.#limiter.throwIfPassed();
      return result;
    } catch (error) {
      if (exitCodeOf(error) !== undefined) {
        this.#status.checkOpen();
      }
      if (!this.#lifeline.isDead) {
        this.#limiter.throwIfPassed();
      }
      throw error;
    } finally {
      this.#status.endUse();
      if (isOutermost) {
        this.#limiter.end();
      }
      if (!this.#lifeline.isDead) {
        this.stack.top = top;
      }
      if (!this.#lifeline.isRunning) {
        this.#lastThrown = undefined;
        this.#forgetRaised();
      }
    }
  }

  /** Calls an export that may run the script, and throws the script's error. */
  run(operation: (module: LuaModule, thread: Thread) => number): void {
    if (!this.stack.attempt(operation)) {
      this.#limiter.throwIfPassed();
      throw this.#errorOnTop();
    }
  }

  /** Calls the value on top of the stack, and returns its first result. */
  callPushed(args: readonly unknown[]): unknown {
    this.toLua.pushAll(args);
    this.run((module, thread) => module._spl_host_call(thread, args.length, 1));
    return this.toJs.value(this.stack.top);
  }

  /** The same, with all its results. */
  callPushedForAll(args: readonly unknown[]): unknown[] {
    const first = this.stack.top;
    this.toLua.pushAll(args);
    this.run((module, thread) => module._spl_host_call(thread, args.length, LUA_MULTRET));
    this.stack.reserve(0);
    return this.toJs.values(first, this.stack.top);
  }

  close(): void {
    const { module, thread } = this.stack;
    this.#status.close(() => {
      module._lua_close(thread);
      module._spl_host_flush_output();
    });
  }

  call(thread: Thread, handle: number): boolean {
    const count = this.#answer(thread, () => {
      const first = this.#isCalledOnOwner(handle) ? 2 : 1;
      return [this.#handles.call(handle, () => this.toJs.values(first, this.stack.top))];
    });
    return count >= 0;
  }

  operate(thread: Thread, operation: Operation, handle: number): number {
    const lent = this.#handles.lentAs(handle);
    this.rejections.notePassedOn(lent?.value); // the script can use its `then`
    return this.#answer(thread, () => operate(operation, lent, this.#operandsOf(operation, lent)));
  }

  retain(handle: number): void {
    this.rejections.noteHeld(this.#handles.valueOf(handle));
    this.#handles.retain(handle);
  }

  release(handle: number): void {
    this.rejections.noteDropped(this.#handles.valueOf(handle));
    this.#handles.release(handle);
  }

  /** Pushes what a script is to see of an exception. */
  pushError(error: unknown): void {
    try {
      // A Lua error that passes through JavaScript comes back as the value that was raised.
      const value = error instanceof LuaError ? error.value : messageOf(error);
      this.#lastThrown = typeof value === "string" ? { message: value, error } : undefined;
      const raised = this.#lastRaised;
      this.toLua.push(raised !== undefined && raised.error === error ? raised.table : value);
    } catch {
      this.#status.unwindIfDead();
      // Only memory can have run out, which has left its own message on top.
    }
  }

  /** Pushes the results of `work` and returns their number, or pushes its error and returns -1. */
  #answer(thread: Thread, work: () => readonly unknown[]): number {
    const outerThread = this.stack.thread;
    this.stack.thread = thread;
    try {
      const results = work();
      this.#status.unwindIfDead();
      for (const result of results) {
        this.toLua.push(result);
      }
      return results.length;
    } catch (error) {
      this.#status.unwindIfDead();
      this.stack.top = 0;
      this.pushError(error);
      return -1;
    } finally {
      this.stack.thread = outerThread;
    }
  }

  #operandsOf(operation: Operation, lent: Lent | undefined): unknown[] {
    const { stack } = this;
    return operation === Operation.Get && stack.kindAt(2) === Kind.String
      ? [stack.nameAt(2)]
      : readFor(lent, () => this.toJs.values(2, stack.top));
  }

  /** A method has its `this` already, so `owner:f(x)` is the same as `owner.f(x)`. */
  #isCalledOnOwner(handle: number): boolean {
    const { module, thread, top } = this.stack;
    const method = this.#handles.lentAs(handle);
    if (method?.receiver === undefined || top === 0) {
      return false;
    }
    if (!method.isLive) {
      return module._spl_host_is_called_on_table(thread, handle) !== 0;
    }
    if (this.#handles.valueOf(module._spl_host_handle_at(thread, 1)) !== method.receiver) {
      return false;
    }
    // But in `a.distanceTo(a)` it is an argument. Finding the dot is slow, so that comes last.
    const hasOneToSpare = top > (method.value as () => unknown).length;
    return hasOneToSpare || module._spl_host_is_called_with_dot(thread) === 0;
  }

  #forgetRaised(): void {
    if (this.#lastRaised !== undefined && this.#status.isOpen) {
      this.references.release(this.#lastRaised.table);
    }
    this.#lastRaised = undefined;
  }

  #errorOnTop(): LuaError {
    const stack = this.stack;
    const index = stack.top;
    const value = this.toJs.value(index);
    const isDescribed = stack.attempt((module, thread) => module._spl_host_describe_error(thread));
    const traceback = isDescribed ? stack.textAt(index + 1) : undefined;
    const message = stack.textAt(-1) ?? "(error object cannot be shown)";

    const thrown = this.#lastThrown;
    this.#lastThrown = undefined;
    const isThrown = thrown !== undefined && isRethrown(message, thrown.message);
    const options = isThrown ? { cause: thrown.error } : undefined;
    const error = new LuaError(message, traceback, value, options);
    if (this.#lifeline.isRunning && stack.kindAt(index) === Kind.Table) {
      this.#forgetRaised();
      this.#lastRaised = { error, table: this.references.anchor(index) };
    }
    return error;
  }
}
