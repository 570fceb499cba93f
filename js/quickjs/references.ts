import { StandIns } from "../host/stand-ins.js";
import { Kind, type Slot } from "./exports.js";
import type { Slots } from "./slots.js";

/** Stands for a value that cannot be copied, such as a symbol. All it can do is go back. */
class QuickJSReference {
  readonly [Symbol.toStringTag] = "QuickJSReference";
}

export type GuestFunction = (...args: unknown[]) => unknown;

/** The QuickJS values that the host holds, kept alive as the properties of one object. */
export class References {
  readonly #slots: Slots;
  readonly #call: (standIn: object, args: unknown[]) => unknown;
  readonly #standIns = new StandIns();
  readonly #anchors: Slot;
  #lastReference = 0;

  constructor(slots: Slots, call: (standIn: object, args: unknown[]) => unknown) {
    this.#slots = slots;
    this.#call = call;
    this.#anchors = slots.pushSimple(Kind.Record);
  }

  /** The same value always gives the same object, for as long as the host keeps that. */
  standInFor(slot: Slot, create: () => object = () => new QuickJSReference()): object {
    const slots = this.#slots;
    const address = slots.module._spq_host_address(slot);
    let standIn = this.#standIns.find(address);
    if (standIn === undefined) {
      const reference = ++this.#lastReference;
      slots.pushNumber(reference);
      slots.pushCopy(slot);
      slots.store(this.#anchors);
      standIn = create();
      this.#standIns.add(standIn, address, reference);
    }
    return standIn;
  }

  functionFor(slot: Slot): GuestFunction {
    return this.standInFor(slot, () => {
      const standIn: GuestFunction = (...args) => this.#call(standIn, args);
      return standIn;
    }) as GuestFunction;
  }

  isStandIn(value: object): boolean {
    return this.#standIns.referenceOf(value) !== undefined;
  }

  /** Pushes the value behind a stand-in. */
  push(standIn: object): Slot {
    return this.#slots.pushProperty(this.#anchors, this.#standIns.referenceOf(standIn) ?? 0);
  }

  /** Lets QuickJS free the values whose stand-ins the host has collected. */
  dropCollected(): void {
    this.#standIns.dropCollected((reference) => {
      this.#slots.pushNumber(reference);
      this.#slots.perform((module) => module._spq_host_delete(this.#anchors));
    });
  }
}
