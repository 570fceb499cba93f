import { TraceQueryError } from "../trace/errors.js";
import { findFrame, framesNamed } from "../trace/frame-lookup.js";
import type { Frame, Profile } from "../trace/profile.js";
import { quoted } from "../trace/text.js";
import { matchFunctions } from "./matching.js";
import { measureRun, type Measure, type MeasuredFunction, type MeasuredRun } from "./measured.js";
import { differenceVariance } from "./statistics.js";

/** How functions have grown since a baseline. */
export class Growth {
  readonly #baseline: Profile;
  readonly #profile: Profile;
  readonly #before: MeasuredRun;
  readonly #after: MeasuredRun;
  readonly #matches: Map<MeasuredFunction, MeasuredFunction>;
  readonly #scale: number;

  /** With `byShare`, what grows is a function's share of the busy time, and not the time itself. */
  constructor(baseline: Profile, profile: Profile, byShare: boolean) {
    this.#baseline = baseline;
    this.#profile = profile;
    this.#before = measureRun(baseline);
    this.#after = measureRun(profile);
    this.#matches = matchFunctions(this.#before, this.#after);
    this.#scale = byShare ? this.#after.busyMs / this.#before.busyMs : 1;
  }

  /** As `findFrame` in the later trace, but a name from before the function moved will do. */
  findFrame(name: string): Frame {
    const [earlier, ...others] = framesNamed(this.#baseline, name);
    if (framesNamed(this.#profile, name).length > 0 || earlier === undefined || others.length > 0) {
      return findFrame(this.#profile, name);
    }
    const [later] = [...this.#matches].find(([, { frame }]) => frame === earlier) ?? [];
    if (later === undefined) {
      throw new TraceQueryError(
        `only the baseline has ${quoted(earlier.name)}; it was removed or renamed, or is now ` +
          "too fast to be sampled, so drop its budget or set it on a caller",
      );
    }
    return later.frame;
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
