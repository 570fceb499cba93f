import type { Guest } from "../shared/guest.js";
import { Handles } from "../shared/handles.js";
import { type Builtins, captureBuiltins } from "./builtins.js";
import { ErrorCopies } from "./error-copies.js";
import type { QuickJSModule } from "./exports.js";
import { Methods } from "./methods.js";
import { Promises } from "./promises.js";
import { type GuestCall, References } from "./references.js";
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
  readonly methods: Methods;
  readonly handles = new Handles();
  readonly toGuest: ToGuest = new ToGuest(this);
  readonly toHost: ToHost = new ToHost(this);

  /** `call` is what a function does that stands for one of the script's. */
  constructor(guest: Guest<QuickJSModule>, call: (call: GuestCall) => unknown) {
    const { module, status, marshal, limits } = guest;
    const heap = { size: () => module._spq_host_heap_size(), limit: limits.memoryBytes };
    this.slots = new Slots(module, status.lifeline, marshal);
    this.builtins = captureBuiltins(this.slots);
    this.references = new References(this.slots, heap, call);
    this.errors = new ErrorCopies(this.slots, this.builtins);
    this.promises = new Promises(this, status);
    this.methods = new Methods(this);
  }
}
