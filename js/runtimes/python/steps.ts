// Seeks the moment for a sample of bytecode.
//
// A look comes at a tick, and any tick is as likely as the next, however much work led to it. So once
// a sample is owed, every tick looks, and the work from one hook to the next is a step. The sample
// goes to the step that is running some microseconds after the deadline, with the hooks' own time left
// out. A coarse clock can tell neither, so there the steps are estimated, and the time is random.

import { NS_PER_MS } from "../../base/options.js";
import type { Clock, HookCalls } from "./core.js";
import type { BytecodeReader } from "./cpython/bytecode.js";
import { Delay, LONG_STEP_NS } from "./delay.js";
import { HookTime, PROBE_TICKS, PROBED_SHARE } from "./hook-time.js";
import type { Ticks } from "./hooks/ticks.js";
import { Route } from "./route.js";
import type { Spans } from "./spans.js";
import type { OpenCall, Stacks } from "./stacks.js";

/** Enough to forget which tick it began at. */
const LONGEST_RANDOM_DELAY_NS = 3000;
/** For the tick itself, and for C code that has no bytecode to show for it. */
const LEAST_STEP_NS = 25;
/** A longer step is a stall, which has had the deadlines that passed in it. */
const LONGEST_STEP_NS = 45_000;
const REMEMBERED_STEPS = 64;

export class Steps {
  readonly #core: HookCalls;
  readonly #clock: Clock;
  readonly #stacks: Stacks<OpenCall>;
  readonly #spans: Spans;
  readonly #ticks: Ticks;
  readonly #reader: BytecodeReader;
  readonly #delay = new Delay();
  readonly #hookTime = new HookTime();
  /** Of the step that has begun, if any has. */
  #route: Route | undefined;
  /** Only a step between two ticks is timed, since other hooks differ in length. */
  #beganAt: number | undefined;
  /** Until the moment that is sought, if any is. */
  #leftNs: number | undefined;
  #meanEstimateNs = LEAST_STEP_NS;

  constructor(
    core: HookCalls,
    clock: Clock,
    stacks: Stacks<OpenCall>,
    spans: Spans,
    ticks: Ticks,
    reader: BytecodeReader,
  ) {
    this.#core = core;
    this.#clock = clock;
    this.#stacks = stacks;
    this.#spans = spans;
    this.#ticks = ticks;
    this.#reader = reader;
  }

  get isSeeking(): boolean {
    return this.#leftNs !== undefined;
  }

  get #hasFineClock(): boolean {
    return this.#core._spp_has_fine_clock() !== 0;
  }

  /** A deadline has passed in bytecode. */
  seek(now: number): void {
    if (this.isSeeking) {
      return;
    }
    const randomNs = Math.random() * LONGEST_RANDOM_DELAY_NS;
    if (this.#hasFineClock) {
      const lateMs = (this.#beganAt ?? now) - this.#core._spp_passed_deadline(now);
      const delayNs = this.#delay.takeNs() - lateMs * NS_PER_MS;
      this.#leftNs = delayNs > 0 ? delayNs : randomNs;
    } else {
      // Ticks may take far longer than their estimates, and must not carry the sample away.
      const tickNs = this.#core._spp_latest_tick_ms() * NS_PER_MS;
      this.#leftNs = randomNs * Math.min(1, this.#meanEstimateNs / tickNs);
    }
  }

  giveUp(): void {
    this.drop();
    this.#leftNs = undefined;
  }

  /** Begins a step at a hook that is no tick. */
  beginAtEdge(): void {
    this.#route = new Route(this.#stacks, this.#reader);
    this.#beganAt = undefined;
    this.#ticks.hurry();
  }

  /** Grants its ticks, and is the last thing that the hook does. */
  beginAtTick(): void {
    const isProbe = this.isSeeking && this.#hasFineClock && Math.random() < PROBED_SHARE;
    this.#ticks.grant(isProbe ? PROBE_TICKS : 1);
    this.#route = isProbe ? undefined : new Route(this.#stacks, this.#reader);
    this.#beganAt = this.#clock.read();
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
    // A probe brings the moment no closer, which favours nothing, since it may begin at any tick.
    if (route === undefined && beganAt !== undefined) {
      this.#hookTime.noteProbe((now - beganAt) * NS_PER_MS);
    }
    if (route === undefined || this.#leftNs === undefined) {
      return false;
    }
    const ns =
      beganAt === undefined
        ? this.#estimatedNs(route)
        : this.#timedNs(route, (now - beganAt) * NS_PER_MS);
    this.#leftNs -= ns;
    if (this.#leftNs > 0) {
      return false;
    }
    const isBulk = ns >= LONG_STEP_NS && route.weigh("bulk") > 0;
    const stack = route.randomStack(isBulk ? "bulk" : "time");
    if (stack.length === 0) {
      return false;
    }
    this.#leftNs = undefined;
    this.#spans.sample(() => stack);
    return true;
  }

  #estimatedNs(route: Route): number {
    const ns = LEAST_STEP_NS + route.weigh("time");
    this.#meanEstimateNs += (ns - this.#meanEstimateNs) / REMEMBERED_STEPS;
    return ns;
  }

  #timedNs(route: Route, elapsedNs: number): number {
    const ns = elapsedNs - this.#hookTime.ns;
    this.#hookTime.noteStep(elapsedNs);
    if (elapsedNs > LONGEST_STEP_NS) {
      return 0;
    }
    this.#delay.noteStep(route.firstInstruction, ns);
    return Math.max(ns, LEAST_STEP_NS);
  }
}
