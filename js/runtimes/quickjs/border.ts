import type { Handles } from "../shared/handles.js";
import type { CopyMeter } from "../shared/limits.js";
import type { Builtins } from "./builtins.js";
import type { ErrorCopies } from "./error-copies.js";
import type { Kind, Slot } from "./exports.js";
import type { GuestFunction, References } from "./references.js";
import type { Slots } from "./slots.js";

/** The copy of one of the script's objects. */
export interface Copy {
  /** Holds the original until the conversion is over, so that its address is not used again. */
  readonly slot: Slot;
  readonly kind: Kind;
  readonly value: object;
  /** Whether a property of its own holds a function of the script's. */
  hasOwnMethod?: boolean;
}

/** What the parts that convert values ask of one another, since any value can hold any other. */
export interface Border {
  readonly slots: Slots;
  readonly builtins: Builtins;
  readonly references: References;
  readonly errors: ErrorCopies;
  readonly handles: Handles;
  readonly meter: CopyMeter;
  readonly promises: {
    push(promise: Promise<unknown>): Slot;
    follow(slot: Slot): Promise<unknown>;
  };
  readonly methods: {
    addTo(copies: Iterable<Copy>): void;
    addToOpaque(standIn: object, slot: Slot): object;
    restoreClass(value: object, slot: Slot): void;
  };
  readonly toGuest: { push(value: unknown): Slot; pushAll(values: readonly unknown[]): void };
  readonly toHost: { value(slot: Slot): unknown; functionAt(slot: Slot): GuestFunction };
}
