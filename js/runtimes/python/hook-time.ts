// The part of a tick's hook that lies outside its readings of the clock, and so inside every step. It
// is as long as the step's own work, and differs as much between machines. So now and then a probe
// runs several ticks in place of a step: each tick but the first has no hook.

import { LONG_STEP_NS } from "./delay.js";

export const PROBE_TICKS = 4;
export const PROBED_SHARE = 0.05;

const REMEMBERED_PROBES = 100;
const FIRST_HOOK_NS = 150;
const FIRST_TICK_NS = 100;

export class HookTime {
  /** These are means, without the long ones. */
  #stepNs = FIRST_HOOK_NS + FIRST_TICK_NS;
  #probeNs = FIRST_HOOK_NS + PROBE_TICKS * FIRST_TICK_NS;

  get ns(): number {
    const tickNs = (this.#probeNs - this.#stepNs) / (PROBE_TICKS - 1);
    return Math.max(0, this.#stepNs - tickNs);
  }

  noteStep(elapsedNs: number): void {
    if (elapsedNs < LONG_STEP_NS) {
      this.#stepNs += ((elapsedNs - this.#stepNs) * PROBED_SHARE) / REMEMBERED_PROBES;
    }
  }

  noteProbe(elapsedNs: number): void {
    if (elapsedNs < LONG_STEP_NS + this.#probeNs - this.#stepNs) {
      this.#probeNs += (elapsedNs - this.#probeNs) / REMEMBERED_PROBES;
    }
  }
}
