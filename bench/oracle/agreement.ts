/*
 * How far a profile is from the oracle's.
 *
 * The oracle's rule is that time belongs to the frame that the runtime has as its current one. So
 * a call is the caller's until the frame is pushed, and a return the callee's until it is popped.
 * A hook that comes before either puts that work on the other side. Neither is wrong, so the part
 * of an error that this can explain is given by itself.
 */
import { sumOf } from "../../js/base/maps.js";
import type { Observation } from "./observe.js";

/** Shares are in percent of the run. */
export interface Row {
  readonly name: string;
  readonly truth: number;
  readonly reported: number;
  readonly error: number;
  /** What is left of the error if every call and return goes to the side that suits it best. */
  readonly errorBesidesCalls: number;
}

export interface Agreement {
  /** The largest error first. */
  readonly rows: readonly Row[];
  readonly worst: number;
  readonly worstBesidesCalls: number;
  /** The sum of each function's smaller share. */
  readonly overlap: number;
  /** The share that was spent pushing and popping frames. */
  readonly calling: number;
}

function total(amounts: ReadonlyMap<string, number>): number {
  return sumOf([...amounts.values()], (amount) => amount);
}

export function agreementOf(seen: Observation): Agreement {
  const [signals, totalMs] = [total(seen.truth), total(seen.reportedMs)];
  const rows = [...new Set([...seen.truth.keys(), ...seen.reportedMs.keys()])].map((name) => {
    const shareOf = (counts: Map<string, number>): number =>
      (100 * (counts.get(name) ?? 0)) / signals;
    const truth = shareOf(seen.truth);
    const reported = (100 * (seen.reportedMs.get(name) ?? 0)) / totalMs;
    const error = Math.abs(reported - truth);
    const movable = shareOf(reported > truth ? seen.callingAcross : seen.calling);
    return { name, truth, reported, error, errorBesidesCalls: Math.max(0, error - movable) };
  });
  return {
    rows: rows.sort((left, right) => right.error - left.error),
    worst: Math.max(...rows.map(({ error }) => error)),
    worstBesidesCalls: Math.max(...rows.map(({ errorBesidesCalls }) => errorBesidesCalls)),
    overlap: sumOf(rows, ({ truth, reported }) => Math.min(truth, reported)),
    calling: (100 * total(seen.calling)) / signals,
  };
}
