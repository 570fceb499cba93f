import { finalizers } from "./finalizers.js";
import { HeapPressure, type GuestHeap } from "./pressure.js";

interface Anchor {
  /** The number under which the guest keeps the value alive. Undefined once it has been dropped. */
  reference: number | undefined;
  /** The value's address in the guest, if the same value must give the same stand-in. */
  readonly pointer: number | undefined;
}

/**
 * The JavaScript objects that stand for a guest's values. A value is anchored in the guest until
 * its stand-in is released or collected.
 */
export class StandIns {
  readonly #drop: (reference: number) => void;
  readonly #pressure: HeapPressure;
  readonly #anchors = new WeakMap<object, Anchor>();
  readonly #byPointer = new Map<number, WeakRef<object>>();
  /** A WeakRef would keep these until the job ends even if released, so they get theirs then. */
  readonly #newByPointer = new Map<number, object>();
  readonly #collected: Anchor[] = [];
  #anchored = 0;
  #willWeaken = false;

  constructor(heap: GuestHeap, drop: (reference: number) => void) {
    this.#drop = drop;
    this.#pressure = new HeapPressure(heap);
  }

  find(pointer: number): object | undefined {
    return this.#newByPointer.get(pointer) ?? this.#byPointer.get(pointer)?.deref();
  }

  /** With a `pointer`, `find` gives this stand-in from now on. */
  add(standIn: object, reference: number, pointer?: number): void {
    const anchor = { reference, pointer };
    this.#anchored++;
    this.#anchors.set(standIn, anchor);
    const collected = this.#collected;
    finalizers.register(standIn, () => collected.push(anchor), anchor);
    if (pointer !== undefined) {
      this.#newByPointer.set(pointer, standIn);
      this.#weakenSoon();
    }
  }

  has(value: object): boolean {
    return this.#anchors.has(value);
  }

  /** Whether it is a stand-in that has not been released. */
  isAnchored(value: object): boolean {
    return this.#anchors.get(value)?.reference !== undefined;
  }

  referenceOf(standIn: object): number {
    const reference = this.#anchors.get(standIn)?.reference;
    if (reference === undefined) {
      throw new TypeError(`this ${typeof standIn} of the script's has been released`);
    }
    return reference;
  }

  /** Does nothing for a value that is no stand-in, or has been released already. */
  release(value: object): void {
    const anchor = this.#anchors.get(value);
    if (anchor?.reference === undefined) {
      return;
    }
    finalizers.unregister(anchor);
    if (anchor.pointer !== undefined) {
      this.#newByPointer.delete(anchor.pointer);
      this.#byPointer.delete(anchor.pointer);
    }
    this.#dropAnchor(anchor);
  }

  /** The same, but `value` lives on as an ordinary object of the host's. */
  forget(value: object): void {
    this.release(value);
    this.#anchors.delete(value);
  }

  /** Lets the guest free the values whose stand-ins JavaScript has collected. */
  dropCollected(): void {
    for (let anchor = this.#collected.pop(); anchor; anchor = this.#collected.pop()) {
      if (anchor.pointer !== undefined && this.find(anchor.pointer) === undefined) {
        this.#byPointer.delete(anchor.pointer);
      }
      this.#dropAnchor(anchor);
    }
    if (this.#anchored > 0) {
      this.#pressure.apply();
    }
  }

  #dropAnchor(anchor: Anchor): void {
    const { reference } = anchor;
    anchor.reference = undefined;
    if (reference !== undefined) {
      this.#anchored--;
      this.#drop(reference);
    }
  }

  #weakenSoon(): void {
    if (this.#willWeaken) {
      return;
    }
    this.#willWeaken = true;
    queueMicrotask(() => {
      this.#willWeaken = false;
      for (const [pointer, standIn] of this.#newByPointer) {
        this.#byPointer.set(pointer, new WeakRef(standIn));
      }
      this.#newByPointer.clear();
    });
  }
}
