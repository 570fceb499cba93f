/** A value as the guest is to hold it. */
export interface Lent {
  readonly value: unknown;
  /** What a function is called in a profile. */
  readonly name?: string | undefined;
  /** The `this` of a function's calls. */
  readonly receiver?: object | undefined;
}

interface Entry extends Lent {
  readonly handle: number;
  /** Lua may hold a new copy while a dead one still waits to be swept. */
  holders: number;
}

const COMMENTS_AND_STRINGS = /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const ARROW = /^(async\s*)?(\([^)]*\)|[\w$]+)\s*=>/;

/** Whether the function with this source can tell what it is called on. */
export function usesThis(source: string): boolean {
  const mentions = (text: string): boolean => /\b(this|super)\b/.test(text);
  return (
    mentions(source) && !ARROW.test(source) && mentions(source.replace(COMMENTS_AND_STRINGS, ""))
  );
}

/**
 * The `this` for a value that is found in `owner`. A function that does not use one gets none: it
 * stays one function in all its owners, and a builtin such as `fetch` would refuse the wrong `this`.
 */
export function receiverFor(value: unknown, owner: object): object | undefined {
  const isMethod = typeof value === "function" && usesThis(Function.prototype.toString.call(value));
  return isMethod ? owner : undefined;
}

/** A method is filed under its owner and itself, and anything else under itself and its name. */
function keysOf({ value, name, receiver }: Lent): readonly [outer: unknown, inner: unknown] {
  return receiver === undefined ? [value, name] : [receiver, value];
}

/** The JavaScript functions and objects that the guest holds, each under a number. */
export class Handles {
  readonly #byHandle = new Map<number, Entry>();
  readonly #byKeys = new Map<unknown, Map<unknown, Entry>>();
  readonly #free: number[] = [];

  /**
   * Lends a handle to `use`, in which the guest may retain it. A function has one handle for each name
   * that it is registered under; without a name it takes whichever it already has.
   */
  lend(lent: Lent, use: (handle: number) => void): void {
    const [outer, inner] = keysOf(lent);
    const known = this.#byKeys.get(outer);
    const entry =
      (inner === undefined ? known?.values().next().value : known?.get(inner)) ?? this.#add(lent);
    entry.holders++;
    try {
      use(entry.handle);
    } finally {
      this.release(entry.handle);
    }
  }

  /** Whether the guest still holds `value`. */
  isHeld(value: unknown): boolean {
    return this.#byKeys.has(value);
  }

  valueOf(handle: number): unknown {
    return this.#byHandle.get(handle)?.value;
  }

  isMethod(handle: number): boolean {
    return this.#byHandle.get(handle)?.receiver !== undefined;
  }

  call(handle: number, args: unknown[]): unknown {
    const entry = this.#byHandle.get(handle);
    return Reflect.apply(entry?.value as (...args: unknown[]) => unknown, entry?.receiver, args);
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
    const [outer, inner] = keysOf(entry);
    const filed = this.#byKeys.get(outer);
    filed?.delete(inner);
    if (filed?.size === 0) {
      this.#byKeys.delete(outer);
    }
  }

  #add({ value, name, receiver }: Lent): Entry {
    const handle = this.#free.pop() ?? this.#byHandle.size + 1;
    const entry = { handle, value, name, receiver, holders: 0 };
    this.#byHandle.set(handle, entry);
    const [outer, inner] = keysOf(entry);
    const filed = this.#byKeys.get(outer) ?? new Map<unknown, Entry>();
    this.#byKeys.set(outer, filed.set(inner, entry));
    return entry;
  }
}
