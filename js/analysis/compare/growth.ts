import { TraceQueryError } from "../../trace/decode/errors.js";
import { findFrame, framesNamed } from "../../trace/query/frame-lookup.js";
import type { Frame, Profile } from "../../trace/model/profile.js";
import { quoted } from "../../base/text.js";
import { atCommonDetail, joinedName } from "./columns.js";
import { matchFunctions } from "./matching.js";
import { measureRun, type Measure, type MeasuredFunction, type MeasuredRun } from "./measured.js";
import { differenceVariance } from "./statistics.js";

export interface MeasuredGrowth {
  /** As a fraction. */
  readonly growth: number;
  /** By how many standard errors it is over the limit. */
  readonly errorsOver: number;
  /** The standard error, in the same unit as `growth`. */
  readonly error: number;
}

/** How functions have grown since a baseline. */
export class Growth {
  readonly #baseline: Profile;
  readonly #profile: Profile;
  /** With all its columns, which `#profile` may have lost. */
  readonly #recorded: Profile;
  readonly #before: MeasuredRun;
  readonly #after: MeasuredRun;
  readonly #matches: Map<MeasuredFunction, MeasuredFunction>;
  readonly #scale: number;

  /** With `byShare`, what grows is a function's share of the busy time, and not the time itself. */
  constructor(baseline: Profile, profile: Profile, byShare: boolean) {
    [this.#baseline, this.#profile] = atCommonDetail(baseline, profile);
    this.#recorded = profile;
    this.#before = measureRun(this.#baseline);
    this.#after = measureRun(this.#profile);
    this.#matches = matchFunctions(this.#before, this.#after);
    this.#scale = byShare ? this.#after.busyMs / this.#before.busyMs : 1;
  }

  /** The duration of the longer trace. */
  get longerMs(): number {
    return Math.max(this.#baseline.durationMs, this.#profile.durationMs);
  }

  /** As `findFrame` in the later trace, but a name from before the function moved will do. */
  findFrame(name: string): Frame {
    const [recorded, ...namesakes] = framesNamed(this.#recorded, name);
    if (recorded && namesakes.length === 0) {
      const isJoined = this.#profile !== this.#recorded;
      return isJoined ? findFrame(this.#profile, joinedName(recorded)) : recorded;
    }
    const [earlier, ...others] = framesNamed(this.#baseline, name);
    // A full name from the baseline stays good when a namesake turns up on its line.
    if (earlier === undefined || others.length > 0 || (recorded && earlier.name !== name)) {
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

  of(frame: Frame, measure: Measure, limit: number): MeasuredGrowth {
    const later = this.#after.functions.find((measured) => measured.frame === frame);
    const after = later?.[measure] ?? this.#after.nothing;
    const before = (later && this.#matches.get(later))?.[measure] ?? this.#before.nothing;
    if (before.ms === 0 && after.ms === 0) {
      return { growth: 0, errorsOver: 0, error: 0 };
    }
    const allowedScale = this.#scale * (1 + limit);
    const errorMs = Math.sqrt(differenceVariance({ before, after }, allowedScale));
    return {
      growth: after.ms / (this.#scale * before.ms) - 1,
      errorsOver: (after.ms - allowedScale * before.ms) / errorMs,
      error: errorMs / (this.#scale * Math.max(before.ms, before.grainMs)),
    };
  }
}
