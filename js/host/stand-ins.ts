interface Anchor {
  /** The value's address in the guest. */
  readonly pointer: number;
  /** The number under which the guest keeps it alive. */
  readonly reference: number;
}

/** The JavaScript objects that stand for a guest's values, held weakly. */
export class StandIns {
  readonly #byPointer = new Map<number, WeakRef<object>>();
  readonly #anchors = new WeakMap<object, Anchor>();
  readonly #collected: Anchor[] = [];
  readonly #registry = new FinalizationRegistry<Anchor>((anchor) => this.#collected.push(anchor));

  find(pointer: number): object | undefined {
    return this.#byPointer.get(pointer)?.deref();
  }

  add(standIn: object, pointer: number, reference: number): void {
    const anchor = { pointer, reference };
    this.#byPointer.set(pointer, new WeakRef(standIn));
    this.#anchors.set(standIn, anchor);
    this.#registry.register(standIn, anchor);
  }

  /** Undefined if `value` is no stand-in. */
  referenceOf(value: object): number | undefined {
    return this.#anchors.get(value)?.reference;
  }

  /** Passes on the references of the stand-ins that JavaScript has collected. */
  dropCollected(drop: (reference: number) => void): void {
    for (let anchor = this.#collected.pop(); anchor; anchor = this.#collected.pop()) {
      drop(anchor.reference);
      if (this.find(anchor.pointer) === undefined) {
        this.#byPointer.delete(anchor.pointer);
      }
    }
  }
}
