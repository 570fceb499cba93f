interface Entry {
  readonly handle: number;
  readonly value: unknown;
  readonly name: string | undefined;
  /** Lua may hold a new copy while a dead one still waits for its finalizer. */
  holders: number;
}

/** The JavaScript functions and objects that the guest holds, each under a number. */
export class Handles {
  readonly #byHandle = new Map<number, Entry>();
  readonly #byValue = new Map<unknown, Entry[]>();
  readonly #free: number[] = [];

  /**
   * Lends a handle to `use`, in which the guest may retain it. A function has one handle for each name
   * that it is registered under; without a name it takes whichever it already has.
   */
  lend(value: unknown, name: string | undefined, use: (handle: number) => void): void {
    const known = this.#byValue.get(value);
    const entry =
      known?.find((other) => name === undefined || other.name === name) ?? this.#add(value, name);
    entry.holders++;
    try {
      use(entry.handle);
    } finally {
      this.release(entry.handle);
    }
  }

  valueOf(handle: number): unknown {
    return this.#byHandle.get(handle)?.value;
  }

  retain(handle: number): void {
    const entry = this.#byHandle.get(handle);
    if (entry !== undefined) {
      entry.holders++;
    }
  }

  release(handle: number): void {
    const entry = this.#byHandle.get(handle);
    if (entry === undefined || --entry.holders > 0) {
      return;
    }
    this.#byHandle.delete(handle);
    this.#free.push(handle);
    const others = this.#byValue.get(entry.value)?.filter((other) => other !== entry) ?? [];
    if (others.length > 0) {
      this.#byValue.set(entry.value, others);
    } else {
      this.#byValue.delete(entry.value);
    }
  }

  #add(value: unknown, name: string | undefined): Entry {
    const entry = { handle: this.#free.pop() ?? this.#byHandle.size + 1, value, name, holders: 0 };
    this.#byHandle.set(entry.handle, entry);
    this.#byValue.set(value, [...(this.#byValue.get(value) ?? []), entry]);
    return entry;
  }
}
