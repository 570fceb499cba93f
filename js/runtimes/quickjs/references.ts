import type { GuestHeap } from "../shared/pressure.js";
import { StandIns } from "../shared/stand-ins.js";
import { Kind, type Slot } from "./exports.js";
import type { Slots } from "./slots.js";

const HELD_BY_ANCHOR_AND_SLOT = 2;

/** Stands for a value that cannot be copied, such as a symbol or a generator. */
export class QuickJSReference {
  readonly [Symbol.toStringTag] = "QuickJSReference";
}

export type GuestFunction = (...args: unknown[]) => unknown;

/** A call that the host makes of one of the script's functions. */
export interface GuestCall {
  readonly callee: object;
  readonly receiver: unknown;
  readonly args: unknown[];
  readonly isNew: boolean;
}

/** The QuickJS values that the host holds, kept alive as the properties of one object. */
export class References {
  readonly #slots: Slots;
  readonly #call: (call: GuestCall) => unknown;
  readonly #standIns: StandIns;
  readonly #anchors: Slot;
  #lastReference = 0;

  constructor(slots: Slots, heap: GuestHeap, call: (call: GuestCall) => unknown) {
    this.#slots = slots;
    this.#call = call;
    this.#anchors = slots.pushSimple(Kind.Record);
    this.#standIns = new StandIns(heap, (reference) => {
      slots.pushNumber(reference);
      slots.perform((module) => module._spq_host_delete(this.#anchors));
    });
  }

  /** The same value always gives the same object, for as long as the host keeps that. */
  standInFor(slot: Slot, create: () => object = () => new QuickJSReference()): object {
    const address = this.#slots.module._spq_host_address(slot);
    let standIn = this.#standIns.find(address);
    if (standIn === undefined) {
      standIn = create();
      this.#standIns.add(standIn, this.#takeReference(slot), address);
    }
    return standIn;
  }

  /** A new stand-in for the value in `slot`, which nothing else will be given. */
  anchor(slot: Slot): object {
    const standIn = new QuickJSReference();
    this.#standIns.add(standIn, this.#takeReference(slot));
    return standIn;
  }

  functionFor(slot: Slot): GuestFunction {
    return this.standInFor(slot, () => functionThatMakes(this.#call)) as GuestFunction;
  }

  isStandIn(value: object): boolean {
    return this.#standIns.has(value);
  }

  /** Pushes the value behind a stand-in. */
  push(standIn: object): Slot {
    return this.#slots.pushProperty(this.#anchors, this.#standIns.referenceOf(standIn));
  }

  release(value: object): void {
    this.#standIns.release(value);
  }

  /** Stops standing for a value that nothing in the script refers to any more. */
  forgetIfUnused(standIn: object): void {
    if (!this.#standIns.isAnchored(standIn)) {
      return;
    }
    const slot = this.push(standIn);
    const count = this.#slots.module._spq_host_reference_count(slot);
    this.#slots.dropFrom(slot);
    if (count <= HELD_BY_ANCHOR_AND_SLOT) {
      this.#standIns.forget(standIn);
    }
  }

  /** Lets QuickJS free the values whose stand-ins the host has collected. */
  dropCollected(): void {
    this.#standIns.dropCollected();
  }

  #takeReference(slot: Slot): number {
    const reference = ++this.#lastReference;
    this.#slots.pushNumber(reference);
    this.#slots.pushCopy(slot);
    this.#slots.store(this.#anchors);
    return reference;
  }
}

function functionThatMakes(call: (call: GuestCall) => unknown): GuestFunction {
  return function standIn(this: unknown, ...args: unknown[]): unknown {
    const isNew = (new.target as unknown) !== undefined;
    return call({ callee: standIn, receiver: this, args, isNew });
  };
}
