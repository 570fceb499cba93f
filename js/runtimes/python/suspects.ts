// A function may stall and return, all between two looks. Its time is then [unplaced] under its
// caller. So a function in which a stall is found becomes a suspect: there is a hook at each entry
// and exit, for as long as its calls earn that as timed calls do (see hooks/timing.ts). To resume a
// generator is to enter it.
//
// Suspects are found by a search in which all functions have those hooks, and wherever a run of slow
// ticks causes many looks in quick code (see src/runtimes/python/vigilance.h and pace.h).

import type { Interpreter } from "./cpython/interpreter.js";
import { Monitor, type MonitorListener } from "./hooks/monitor.js";
import { type CallTiming, type Credit, firstCredit } from "./hooks/timing.js";

const MOST_SUSPECTS = 32;
/** Shorter stalls are too often the machine's. */
const SUSPICIOUS_STALL_MS = 0.1;

interface Suspect {
  readonly credit: Credit;
  /** These are of its latest call. */
  startedAt: number;
  stalledMs: number;
}

export class Suspects {
  readonly #monitor: Monitor;
  readonly #timing: CallTiming;
  /** By code, the oldest first. */
  readonly #suspects = new Map<number, Suspect>();

  constructor(python: Interpreter, timing: CallTiming, listener: MonitorListener) {
    this.#monitor = new Monitor(python, listener);
    this.#timing = timing;
  }

  get isSearching(): boolean {
    return this.#monitor.isEverywhere;
  }

  /** Whether we are told each time that the function is entered or resumed. */
  isHooked(code: number): boolean {
    return code !== 0 && this.#monitor.tellsOf(code);
  }

  setSearching(isSearching: boolean): void {
    this.#monitor.setEverywhere(isSearching);
  }

  /** The function is running, and has been since `since`. */
  add(code: number, since: number): void {
    if (code === 0 || this.#suspects.has(code) || !this.#monitor.add(code)) {
      return;
    }
    this.#suspects.set(code, { credit: firstCredit(), startedAt: since, stalledMs: 0 });
  }

  /** The function was the innermost that is known to have been there throughout. */
  noteStall(code: number, start: number, end: number): void {
    if (this.isSearching && end - start >= SUSPICIOUS_STALL_MS) {
      this.add(code, start);
    }
    const suspect = this.#suspects.get(code);
    if (suspect !== undefined) {
      suspect.stalledMs += end - start;
    }
  }

  /** Returns whether it is a suspect. */
  noteEntry(code: number, now: number): boolean {
    // Only at a function's edge is it safe to free a code object.
    if (this.#suspects.size > MOST_SUSPECTS) {
      this.#delete(this.#suspects.keys().next().value ?? 0);
    }
    const suspect = this.#suspects.get(code);
    if (suspect !== undefined) {
      suspect.startedAt = now;
    }
    return suspect !== undefined;
  }

  /** Returns whether it was a suspect. */
  noteExit(code: number, now: number): boolean {
    const suspect = this.#suspects.get(code);
    if (suspect === undefined) {
      return false;
    }
    if (!this.#timing.learnOfSuspect(suspect.credit, now - suspect.startedAt, suspect.stalledMs)) {
      this.#delete(code);
    }
    // A call that is further out must not earn for the same time.
    suspect.startedAt = now;
    suspect.stalledMs = 0;
    return true;
  }

  clear(): void {
    this.#monitor.release();
    this.#suspects.clear();
  }

  #delete(code: number): void {
    this.#suspects.delete(code);
    this.#monitor.delete(code);
  }
}
