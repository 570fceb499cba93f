import type { Frame, Profile, ProfileStack } from "../model/profile.js";
import { ranked, tallyFrames, tallyLines, type Amounts } from "./tally.js";
import type { Call, Cost, FunctionCost, FunctionDetails } from "./types.js";

const CALLER = -1;
const CALLEE = 1;

const msOf = ({ ms }: ProfileStack): number => ms;

export function functionCosts(profile: Profile): FunctionCost[] {
  return ranked(tallyFrames(profile.stacks, msOf)).map(([{ name }, amounts]) => ({
    name,
    ...costOf(amounts, profile),
  }));
}

export function functionDetails(profile: Profile, frame: Frame): FunctionDetails {
  const stacks = profile.stacks.filter(({ locations }) =>
    locations.some((location) => location.frame === frame),
  );
  const lines = frame.kind === "script" ? ranked(tallyLines(stacks, msOf)) : [];
  return {
    name: frame.name,
    ...costOf(tallyFrames(stacks, msOf).get(frame) ?? { self: 0, total: 0 }, profile),
    callers: neighbours(stacks, frame, CALLER),
    callees: neighbours(stacks, frame, CALLEE),
    lines: lines
      .filter(([place]) => place.name === frame.name)
      .map(([{ line }, amounts]) => ({ line, ...costOf(amounts, profile) })),
  };
}

function costOf({ self, total }: Amounts, { durationMs }: Profile): Cost {
  const shareOf = (ms: number): number => (ms === 0 ? 0 : Math.min(1, ms / durationMs));
  return { selfMs: self, totalMs: total, selfShare: shareOf(self), totalShare: shareOf(total) };
}

function neighbours(stacks: readonly ProfileStack[], frame: Frame, direction: number): Call[] {
  const adjacent = stacks.map(({ locations, ms }) => ({
    locations: locations.filter((_, depth) => locations[depth - direction]?.frame === frame),
    ms,
  }));
  return [...tallyFrames(adjacent, ({ ms }) => ms)]
    .map(([{ name }, { total }]) => ({ name, ms: total }))
    .sort((a, b) => b.ms - a.ms);
}
