import { getOrInsert } from "./maps.js";
import type { Frame, Location, Profile } from "./profile.js";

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

/** A script function at one of its lines, or any other frame at the script line that led to it. */
export interface LineSummary extends Times {
  readonly name: string;
  /** Null when no script line is involved, as for `[idle]`. */
  readonly chunk: string | null;
  /** 0 when unknown. */
  readonly line: number;
  /** The script function that the line belongs to, when that is not `name` itself. */
  readonly caller: string | null;
}

/** Time by function, most self time first. */
export function summarizeFunctions(profile: Profile): FunctionSummary[] {
  const rows = new Map<Frame, FunctionSummary>();
  const rowOf = ({ frame }: Location): FunctionSummary =>
    getOrInsert(rows, frame, () => ({
      name: frame.name,
      selfMs: 0,
      totalMs: 0,
      interpretedMs: 0,
      compiledMs: 0,
    }));

  for (const { locations, ms } of profile.stacks) {
    charge(locations.map(rowOf), ms);
    const leaf = locations.at(-1);
    if (leaf?.frame.kind === "script") {
      rowOf(leaf)[leaf.tier === INTERPRETER_TIER ? "interpretedMs" : "compiledMs"] += ms;
    }
  }
  return [...rows.values()].sort(hottestFirst);
}

/** Time by line, most self time first. A builtin has a row for each line that calls it. */
export function summarizeLines(profile: Profile): LineSummary[] {
  const rows = new Map<string, LineSummary>();
  const frameIds = new Map<Frame | undefined, number>();
  const idOf = (frame: Frame | undefined): number =>
    getOrInsert(frameIds, frame, () => frameIds.size);

  for (const { locations, ms } of profile.stacks) {
    let site: Location | undefined;
    const stackRows = locations.map((location) => {
      site = scriptSite(location, site);
      const key = `${idOf(location.frame)} ${idOf(site?.frame)} ${site?.line}`;
      return getOrInsert(rows, key, () => emptyLineSummary(location.frame, site));
    });
    charge(stackRows, ms);
  }
  return [...rows.values()].sort((a, b) => hottestFirst(a, b) || a.line - b.line);
}

/** The innermost script line at `location`, given the one at its caller. */
function scriptSite(location: Location, callerSite: Location | undefined): Location | undefined {
  if (location.frame.kind === "script") {
    return location;
  }
  // The real caller of what follows is among the frames that were left out.
  return location.frame.name === "[truncated]" ? undefined : callerSite;
}

function emptyLineSummary(frame: Frame, site: Location | undefined): LineSummary {
  return {
    name: frame.name,
    chunk: site?.frame.chunk ?? null,
    line: site?.line ?? 0,
    caller: site === undefined || site.frame === frame ? null : site.frame.name,
    selfMs: 0,
    totalMs: 0,
  };
}

function charge(rootToLeaf: readonly Times[], ms: number): void {
  for (const row of new Set(rootToLeaf)) {
    row.totalMs += ms;
  }
  const leaf = rootToLeaf.at(-1);
  if (leaf !== undefined) {
    leaf.selfMs += ms;
  }
}

function hottestFirst<Row extends FunctionSummary | LineSummary>(a: Row, b: Row): number {
  return b.selfMs - a.selfMs || b.totalMs - a.totalMs || a.name.localeCompare(b.name, "en");
}
