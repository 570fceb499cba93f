// Which wrappers are in place, and which calls they tell of. Each that is in place slows the program.

import type { TimedCall } from "./callees.js";
import { PLAN } from "./core.js";
import { NO_CALLS, ticksPaidFor } from "./hooks/timing.js";
import { CONTROLS, type Wrappers } from "./hooks/wrappers.js";

/** Once Python has run this long, the wrappers of the ways into it cost more than putting them back. */
const LOOKS_WITHOUT_ENTRIES = 30;

export class Steering {
  readonly #wrappers: Wrappers;
  #isOn = false;
  #mayBeOutside = false;
  /** Since `mayBeOutside` was last set. */
  #looksInside = 0;

  constructor(wrappers: Wrappers) {
    this.#wrappers = wrappers;
  }

  /** The control of that name. */
  get mayBeOutside(): boolean {
    return this.#mayBeOutside;
  }

  setMayBeOutside(mayBeOutside: boolean): void {
    this.#mayBeOutside = mayBeOutside;
    this.#wrappers.setControl(CONTROLS.mayBeOutside, mayBeOutside ? 1 : 0);
    if (mayBeOutside) {
      this.#looksInside = 0;
      this.#wrappers.setInstalled("entries", this.#isOn);
    }
  }

  setOn(isOn: boolean, isPatrolling: boolean): void {
    this.#isOn = isOn;
    this.setMayBeOutside(isOn);
    this.#wrappers.setInstalled("entries", isOn);
    this.#wrappers.setInstalled("always", isOn);
    this.#wrappers.setInstalled("patrolled", isOn && isPatrolling);
  }

  /** After each look. */
  follow(plan: number): void {
    this.#wrappers.setInstalled("patrolled", this.#isOn && PLAN.isPatrolling(plan));
    if (!this.#mayBeOutside && ++this.#looksInside === LOOKS_WITHOUT_ENTRIES) {
      this.#wrappers.setInstalled("entries", false);
    }
  }

  /** Calls that are thought to take this long are timed, whether or not they have earned it. */
  timeCallsFrom(ns: number): void {
    this.#wrappers.setControl(CONTROLS.timedFromTicks, ticksPaidFor(ns));
  }

  timeOnlyEarningCalls(): void {
    this.#wrappers.setControl(CONTROLS.timedFromTicks, NO_CALLS);
  }

  setInnermostCall(call: TimedCall | undefined): void {
    const isInJavaScript = call?.callee.role === "javaScript";
    this.#wrappers.setControl(CONTROLS.frameInJavaScript, isInJavaScript ? call.caller : 0);
    this.#wrappers.setControl(CONTROLS.frameInTimedCall, call?.caller ?? 0);
  }
}
