import { Handles } from "../host/handles.js";
import type { GuestStatus } from "../host/status.js";
import { type Builtins, captureBuiltins } from "./builtins.js";
import { ErrorCopies } from "./error-copies.js";
import type { QuickJSModule } from "./exports.js";
import { Promises } from "./promises.js";
import { References } from "./references.js";
import { Slots } from "./slots.js";
import { ToGuest } from "./to-guest.js";
import { ToHost } from "./to-host.js";

/** The parts that convert values, which need one another. */
export class Border {
  readonly slots: Slots;
  readonly builtins: Builtins;
  readonly references: References;
  readonly errors: ErrorCopies;
  readonly promises: Promises;
  readonly handles = new Handles();
  readonly toGuest: ToGuest = new ToGuest(this);
  readonly toHost: ToHost = new ToHost(this);

  /** `call` is what a function does that stands for one of the script's. */
  constructor(
    module: QuickJSModule,
    status: GuestStatus,
    call: (standIn: object, args: unknown[]) => unknown,
  ) {
    this.slots = new Slots(module, status.lifeline);
    this.builtins = captureBuiltins(this.slots);
    this.references = new References(this.slots, call);
    this.errors = new ErrorCopies(this.slots, this.builtins);
    this.promises = new Promises(this, status);
  }
}
