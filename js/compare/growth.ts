import type { Frame, Profile } from "../trace/profile.js";
import { matchFunctions } from "./matching.js";
import { measureRun, type Measure, type MeasuredFunction, type MeasuredRun } from "./measured.js";
import { differenceVariance } from "./statistics.js";

/** How functions have grown since a baseline. */
export class Growth {
  readonly #before: MeasuredRun;
  readonly #after: MeasuredRun;
  readonly #matches: Map<MeasuredFunction, MeasuredFunction>;
  readonly #scale: number;

  /** With `byShare`, what grows is a function's share of the busy time, and not the time itself. */
  constructor(baseline: Profile, profile: Profile, byShare: boolean) {
    this.#before = measureRun(baseline);
    this.#after = measureRun(profile);
    this.#matches = matchFunctions(this.#before, this.#after);
    this.#scale = byShare ? this.#after.busyMs / this.#before.busyMs : 1;
  }

  /** The growth as a fraction, and by how many standard errors it is over `limit`. */
  of(frame: Frame, measure: Measure, limit: number): { growth: number; errorsOver: number } {
    const later = this.#after.functions.find((measured) => measured.frame === frame);
    const after = later?.[measure] ?? this.#after.nothing;
    const before = (later && this.#matches.get(later))?.[measure] ?? this.#before.nothing;
    if (before.ms === 0 && after.ms === 0) {
      return { growth: 0, errorsOver: 0 };
    }
    const allowedScale = this.#scale * (1 + limit);
    const error = Math.sqrt(differenceVariance({ before, after }, allowedScale));
    return {
      growth: after.ms / (this.#scale * before.ms) - 1,
      errorsOver: (after.ms - allowedScale * before.ms) / error,
    };
  }
}
