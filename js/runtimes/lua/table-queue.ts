import type { Stack } from "./stack.js";

/**
 * The tables that one conversion has met, each with its JavaScript twin. Working through a queue
 * rather than recursing puts no limit on how deeply tables nest.
 */
export class TableQueue<Key, Twin> {
  readonly #stack: Stack;
  /** Where on the stack the Lua table is that holds the others, from position 1. */
  readonly #holder: number;
  readonly #entries = new Map<Key, { readonly position: number; readonly twin: Twin }>();

  /** Pushes the holder, which stays until `remove`. */
  constructor(stack: Stack) {
    stack.perform((module, thread) => module._spl_host_push_table(thread, 0));
    this.#stack = stack;
    this.#holder = stack.top;
  }

  twinOf(key: Key): Twin | undefined {
    return this.#entries.get(key)?.twin;
  }

  /** Queues the table at the positive `index`. */
  add(key: Key, index: number, twin: Twin): void {
    const { module, thread } = this.#stack;
    const position = this.#entries.size + 1;
    this.#entries.set(key, { position, twin });
    module._spl_host_push_number(thread, position);
    module._lua_pushvalue(thread, index);
    this.#stack.perform(() => module._spl_host_raw_set(thread, this.#holder));
  }

  /** Pushes the table that was queued under `key`, or returns false if there is none. */
  push(key: Key): boolean {
    const entry = this.#entries.get(key);
    if (entry !== undefined) {
      this.#stack.module._lua_rawgeti(this.#stack.thread, this.#holder, BigInt(entry.position));
    }
    return entry !== undefined;
  }

  /** Calls `fill` with each table on top of the stack, including those that `fill` queues. */
  drain(fill: (twin: Twin, tableIndex: number) => void): void {
    for (const [key, { twin }] of this.#entries) {
      this.push(key);
      fill(twin, this.#stack.top);
      this.#stack.pop();
    }
  }

  /** Takes the holder out from under whatever has been pushed since. */
  remove(): void {
    this.#stack.module._lua_rotate(this.#stack.thread, this.#holder, -1);
    this.#stack.pop();
  }
}
