import { getOrInsert } from "../../base/maps.js";
import type { Frame, Profile } from "../model/profile.js";
import { ranked, tallyFrames, tallyLines, type LinePlace } from "./tally.js";

const INTERPRETER_TIER = 0;

export interface Times {
  /** Time at the leaf of the stack. Over all rows it sums to the profile's duration. */
  selfMs: number;
  /** Time anywhere on the stack. Recursion counts once. */
  totalMs: number;
}

/** A script function's self time, split by what ran it. Other frames have 0 of both. */
export interface TierTimes {
  interpretedMs: number;
  compiledMs: number;
}

export interface FunctionSummary extends Times, TierTimes {
  readonly name: string;
}

export type LineSummary = LinePlace & Times;

/** Time by function, most self time first. */
export function summarizeFunctions(profile: Profile): FunctionSummary[] {
  const tiers = tierTimes(profile);
  return ranked(tallyFrames(profile.stacks, ({ ms }) => ms)).map(([frame, { self, total }]) => ({
    name: frame.name,
    selfMs: self,
    totalMs: total,
    ...(tiers.get(frame) ?? noTierTimes()),
  }));
}

/** Time by line, most self time first. A builtin has a row for each line that calls it. */
export function summarizeLines(profile: Profile): LineSummary[] {
  return ranked(tallyLines(profile.stacks, ({ ms }) => ms)).map(([place, { self, total }]) => ({
    ...place,
    selfMs: self,
    totalMs: total,
  }));
}

function tierTimes(profile: Profile): Map<Frame, TierTimes> {
  const tiers = new Map<Frame, TierTimes>();
  for (const { locations, ms } of profile.stacks) {
    const leaf = locations.at(-1);
    if (leaf?.frame.kind === "script") {
      const times = getOrInsert(tiers, leaf.frame, noTierTimes);
      times[leaf.tier === INTERPRETER_TIER ? "interpretedMs" : "compiledMs"] += ms;
    }
  }
  return tiers;
}

function noTierTimes(): TierTimes {
  return { interpretedMs: 0, compiledMs: 0 };
}
