import { checkNumber, checkOptionNames } from "../../base/options.js";
import { GuestError } from "./errors.js";

/** No module's heap can grow beyond this. */
const MAX_HEAP_BYTES = 2 ** 31;
const MIN_TIME_MS = 0.01;

export interface Limits {
  /** The longest that one outermost call may take, with the jobs that it runs. */
  timeMs?: number;
  /** The most that the script's heap may hold. */
  memoryBytes?: number;
}

export type Limit = "time" | "memory";

/** By `sp_limit` in include/samplepoint/limits.h. */
export const LIMITS: readonly (Limit | undefined)[] = [undefined, "time", "memory"];

/** A call has passed one of its state's limits, and was stopped. The state still works. */
export class LimitError extends GuestError {
  override readonly name = "LimitError";
  readonly limit: Limit;

  constructor(limit: Limit, { timeMs, memoryBytes }: Limits, traceback = "") {
    const bound = limit === "time" ? `${String(timeMs)} ms` : `${String(memoryBytes)} bytes`;
    super(`the script passed its ${limit} limit of ${bound}`, traceback);
    this.limit = limit;
  }
}

export function checkLimits(limits: Limits = {}): Limits {
  checkOptionNames(limits, ["timeMs", "memoryBytes"]);
  const { timeMs, memoryBytes } = limits;
  if (timeMs !== undefined) {
    checkNumber("limits.timeMs", timeMs, MIN_TIME_MS, Infinity);
  }
  if (memoryBytes !== undefined) {
    checkNumber("limits.memoryBytes", memoryBytes, 1, MAX_HEAP_BYTES);
  }
  return { ...limits };
}
