import type { GuestStatus } from "../../shared/status.js";
import type { Export, VariantModule } from "./exports.js";

/**
 * An app that recurses over a script's values can overflow the host's stack in the middle of a call.
 * The library's own variants go on after that, so ours do too, and drop the call from the profile.
 * That waits until the stack has room again.
 */
export class Guard {
  readonly #module: VariantModule;
  readonly #status: GuestStatus;
  /** The profiler's record for when nothing runs. */
  readonly #outermostRecord: number;
  #depth = 0;
  #hasAbandonedCall = false;

  constructor(module: VariantModule, status: GuestStatus) {
    this.#module = module;
    this.#status = status;
    this.#outermostRecord = module._sp_js_newest_record?.() ?? 0;
  }

  around(call: Export): Export {
    return (...args) => {
      this.#status.checkUsable();
      this.#forgetAbandonedCall();
      this.#depth++;
      try {
        return call(...args);
      } catch (error) {
        this.#hasAbandonedCall = true;
        queueMicrotask(() => this.#forgetAbandonedCall());
        throw error;
      } finally {
        this.#depth--;
      }
    };
  }

  #forgetAbandonedCall(): void {
    if (this.#hasAbandonedCall && this.#depth === 0) {
      const module = this.#module;
      module._spq_forget_running();
      module._sp_js_crashed?.(this.#outermostRecord, module._sp_js_capture_labels?.() ?? 0);
      this.#hasAbandonedCall = false;
    }
  }
}
