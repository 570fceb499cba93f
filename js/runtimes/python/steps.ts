// Seeks the moment for a sample of bytecode.
//
// A look comes at a tick, and any tick is as likely as the next, however much work led to it. So once
// a sample is owed, every tick looks, and the work from one hook to the next is a step. The sample
// goes to the step that is running a fixed time after the deadline, with the hooks' own time left
// out. A coarse clock can tell neither, so there the steps are estimated, and the time is random.

import { NS_PER_MS } from "../../base/options.js";
import type { Clock, HookCalls } from "./core.js";
import type { BytecodeReader } from "./cpython/bytecode.js";
import { Route } from "./route.js";
import type { Spans } from "./spans.js";
import type { OpenCall, Stacks } from "./stacks.js";

/** More than most looks are late. */
const DELAY_NS = 3500;
/** Enough to forget which tick it began at. */
const LONGEST_RANDOM_DELAY_NS = 3000;
/** For the tick itself, and for C code that has no bytecode to show for it. */
const LEAST_STEP_NS = 25;
/** A longer step is a stall, which has had the deadlines that passed in it. */
const LONGEST_STEP_NS = 45_000;
const FINE_CLOCK_STEP_MS = 0.001;
/** A hook is learnt to take so long that this share of the steps are quicker than their estimates. */
const QUICK_SHARE = 0.4;
/** Of the timed steps, since an estimate takes longer than most do. */
const LEARNT_SHARE = 0.1;
const HOOK_GAIN_NS = 10;
const FIRST_HOOK_NS = 150;
const LONGEST_HOOK_NS = 500;
const REMEMBERED_STEPS = 64;

export class Steps {
  readonly #core: HookCalls;
  readonly #clock: Clock;
  readonly #stacks: Stacks<OpenCall>;
  readonly #spans: Spans;
  readonly #reader: BytecodeReader;
  /** Of the step that has begun, if any has. */
  #route: Route | undefined;
  /** Only a step between two ticks is timed, since other hooks differ in length. */
  #beganAt: number | undefined;
  /** Until the moment that is sought, if any is. */
  #leftNs: number | undefined;
  /** The part of a tick's hook that lies outside its readings of the clock. */
  #hookNs = FIRST_HOOK_NS;
  #meanEstimateNs = LEAST_STEP_NS;

  constructor(
    core: HookCalls,
    clock: Clock,
    stacks: Stacks<OpenCall>,
    spans: Spans,
    reader: BytecodeReader,
  ) {
    this.#core = core;
    this.#clock = clock;
    this.#stacks = stacks;
    this.#spans = spans;
    this.#reader = reader;
  }

  get isSeeking(): boolean {
    return this.#leftNs !== undefined;
  }

  get #hasFineClock(): boolean {
    return this.#clock.stepMs < FINE_CLOCK_STEP_MS;
  }

  /** A deadline has passed in bytecode. */
  seek(now: number): void {
    const randomNs = Math.random() * LONGEST_RANDOM_DELAY_NS;
    if (this.#hasFineClock) {
      const lateMs = (this.#beganAt ?? now) - this.#core._spp_passed_deadline(now);
      const delayNs = DELAY_NS - lateMs * NS_PER_MS;
      this.#leftNs ??= delayNs > 0 ? delayNs : randomNs;
    } else {
      // Ticks may take far longer than their estimates, and must not carry the sample away.
      const tickNs = this.#core._spp_latest_tick_ms() * NS_PER_MS;
      this.#leftNs ??= randomNs * Math.min(1, this.#meanEstimateNs / tickNs);
    }
  }

  giveUp(): void {
    this.drop();
    this.#leftNs = undefined;
  }

  /** At a tick, it is the last thing that the hook does. */
  begin(isAtTick: boolean): void {
    this.#route = new Route(this.#stacks, this.#reader);
    this.#beganAt = isAtTick ? this.#clock.read() : undefined;
  }

  /** Forgets the step that has begun. */
  drop(): void {
    this.#route = undefined;
    this.#beganAt = undefined;
  }

  /** Returns whether the step has got the sample. */
  end(now: number, isAtTick: boolean): boolean {
    const route = this.#route;
    const beganAt = isAtTick && this.#hasFineClock ? this.#beganAt : undefined;
    this.drop();
    if (route === undefined || this.#leftNs === undefined) {
      return false;
    }
    this.#leftNs -=
      beganAt === undefined
        ? this.#estimatedNs(route)
        : this.#timedNs(route, (now - beganAt) * NS_PER_MS);
    const stack = this.#leftNs > 0 ? [] : route.randomStack();
    if (stack.length === 0) {
      return false;
    }
    this.#leftNs = undefined;
    this.#spans.sample(() => stack);
    return true;
  }

  #estimatedNs(route: Route): number {
    const ns = LEAST_STEP_NS + route.estimateNs();
    this.#meanEstimateNs += (ns - this.#meanEstimateNs) / REMEMBERED_STEPS;
    return ns;
  }

  #timedNs(route: Route, elapsedNs: number): number {
    const ns = elapsedNs - this.#hookNs;
    if (Math.random() < LEARNT_SHARE) {
      const isQuick = ns < this.#estimatedNs(route);
      const hookNs = this.#hookNs + HOOK_GAIN_NS * (QUICK_SHARE - (isQuick ? 1 : 0));
      this.#hookNs = Math.min(Math.max(hookNs, 0), LONGEST_HOOK_NS);
    }
    return elapsedNs > LONGEST_STEP_NS ? 0 : Math.max(ns, LEAST_STEP_NS);
  }
}
