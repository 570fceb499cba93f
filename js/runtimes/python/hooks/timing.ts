// Which calls are timed. Timing one costs as much as a quick call itself, so each class of calls
// (see wrappers.ts) must earn it. A class has credit, of which each timed call uses one. Calls earn
// credit by their length: enough to keep timing them while that costs a few percent, and far more
// if they are so long that they would have been stalls, and recur. A class with no credit is still
// timed now and then, to see if it has changed.
//
// On a busy machine any call may seem long, because the thread was paused during it. So each call
// also loses what it could expect to gain by that.

import { getOrInsert } from "../../../base/maps.js";
import type { Interpreter } from "../cpython/interpreter.js";
import { fillCell } from "./wrappers.js";

const TIMING_MS = 0.0004;
/** A suspect's call has two hooks, and a few looks as it begins. */
const SUSPECTING_MS = 0.001;
const FIRST_CREDIT = 4;
const MOST_CREDIT = 200_000;
/** What timing may cost, as a share of the calls' time, and of the part of it that is a stall. */
const USUAL_SHARE = 0.016;
const STALL_SHARE = 8;
const STALL_MS = 0.03;
/** A stall is forgotten, with its credit, once it is less than this share of the time since. */
const REMEMBERED_SHARE = 0.005;
/** For a stall that comes while none is remembered. */
const LONE_STALL_SHARE = 0.25;
/** Even a quiet machine has these, too short for `pauses` to count. */
const QUIET_PAUSES = 0.03;
const PAUSE_MARGIN = 3;
/** The most of its own time for which a class passes untimed. */
const MS_BETWEEN_CHECKS = 3;

/** A call that passes pays a tick for each of these that it is thought to take. */
const PAID_TICK_NS = 200;
const PAID_TICK_MS = PAID_TICK_NS / 1e6;
const MOST_PAID_TICKS = 255;
export const NO_CALLS = MOST_PAID_TICKS + 1;

interface ClockReading {
  readonly latest: number;
  readonly stepMs: number;
}

/** See src/runtimes/python/vigilance.h. */
interface Vigilance {
  _spp_note_long_call(ms: number, now: number): number;
  _spp_pauses(): number;
}

export function ticksPaidFor(ns: number): number {
  return Math.floor(ns / PAID_TICK_NS);
}

/** In calls. */
export interface Credit {
  fromUsualCalls: number;
  fromStalls: number;
  lastMs: number;
  stallsForgottenAt: number;
}

export function firstCredit(): Credit {
  return { fromUsualCalls: FIRST_CREDIT, fromStalls: 0, lastMs: 0, stallsForgottenAt: -Infinity };
}

function afterCall(credit: number, earned: number): number {
  return Math.max(0, Math.min(credit + earned, MOST_CREDIT) - 1);
}

export class CallTiming {
  readonly #python: Interpreter;
  readonly #clock: ClockReading;
  readonly #vigilance: Vigilance;
  /** By cell. */
  readonly #credits = new Map<number, Credit>();

  constructor(python: Interpreter, clock: ClockReading, vigilance: Vigilance) {
    this.#python = python;
    this.#clock = clock;
    this.#vigilance = vigilance;
  }

  /** A call that has just ended took `ms`. */
  learn(cell: number, ms: number): void {
    const credit = getOrInsert(this.#credits, cell, firstCredit);
    const usualMs = Math.min(ms, this.#clock.stepMs + STALL_MS);
    const hasCredit = this.#earn(credit, usualMs, ms - usualMs, TIMING_MS);

    // One slow call says little, since anything may have held it up.
    const typicalMs = Math.max(0, Math.min(ms, credit.lastMs) - TIMING_MS / 2);
    credit.lastMs = ms;
    const ticks = Math.min(Math.floor(typicalMs / PAID_TICK_MS), MOST_PAID_TICKS);
    // At random, so that no pattern of calls can stay out of step.
    const passes = 1 + Math.random() * (MS_BETWEEN_CHECKS / (PAID_TICK_MS * (ticks + 1)));
    fillCell(this.#python, cell, hasCredit ? 0 : passes, ticks);
  }

  /** The same for a suspect (see suspects.ts). Returns whether its hooks are still earned. */
  learnOfSuspect(credit: Credit, ms: number, stalledMs: number): boolean {
    return this.#earn(credit, Math.max(0, ms - stalledMs), stalledMs, SUSPECTING_MS);
  }

  /** Returns whether any credit is left. */
  #earn(credit: Credit, usualMs: number, stalledMs: number, costMs: number): boolean {
    if (this.#clock.latest > credit.stallsForgottenAt) {
      credit.fromStalls = 0;
    }
    const stallEarnsMs = stalledMs > 0 ? this.#noteStall(credit, stalledMs) : 0;
    const pausedMs = usualMs * (QUIET_PAUSES + this.#vigilance._spp_pauses()) * PAUSE_MARGIN;
    const netMs = stallEarnsMs - pausedMs * STALL_SHARE;
    credit.fromUsualCalls = afterCall(credit.fromUsualCalls, (usualMs * USUAL_SHARE) / costMs);
    credit.fromStalls = afterCall(credit.fromStalls, netMs / costMs);
    return credit.fromUsualCalls + credit.fromStalls > 0;
  }

  /** Returns how much timing the stall earns. There is a search only for stalls that recur. */
  #noteStall(credit: Credit, ms: number): number {
    const now = this.#clock.latest;
    const recurs =
      now <= credit.stallsForgottenAt || this.#vigilance._spp_note_long_call(ms, now) !== 0;
    credit.stallsForgottenAt = Math.max(credit.stallsForgottenAt, now + ms / REMEMBERED_SHARE);
    return ms * (recurs ? STALL_SHARE : LONE_STALL_SHARE);
  }
}
