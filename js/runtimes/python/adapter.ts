// Joins the hooks to the core. Each hook ends one span of time and begins the next (see spans.ts).
// The hooks are in place only while a session runs.

import { bracketedCallee, type Callee, Callees, TimedCall } from "./callees.js";
import {
  type Clock,
  type Core,
  type CoreListener,
  type HookCalls,
  hookCallsOf,
  PLAN,
} from "./core.js";
import { BytecodeReader } from "./cpython/bytecode.js";
import type { Interpreter } from "./cpython/interpreter.js";
import type { Layout } from "./cpython/layout.js";
import { type Files, type Frame, Functions } from "./functions.js";
import { CollectorHook } from "./hooks/collector.js";
import { Ticks } from "./hooks/ticks.js";
import { CallTiming } from "./hooks/timing.js";
import { IGNORED, Wrappers } from "./hooks/wrappers.js";
import { ContextLabels } from "./labels.js";
import { Spans } from "./spans.js";
import { Stacks } from "./stacks.js";
import { Steering } from "./steering.js";
import { Steps } from "./steps.js";
import { Suspects } from "./suspects.js";

export interface AdapterSettings {
  readonly python: Interpreter;
  readonly layout: Layout;
  readonly core: Core;
  readonly clock: Clock;
  readonly files: Files;
  /** A hook has failed, and the core may be halfway through something. */
  readonly onFailure: (error: unknown) => void;
}

const NO_CELL = 0;
const COLLECTOR = bracketedCallee("[gc]");
const COMPILER = bracketedCallee("[compile]");
/** With no session, how often a tool that wants to attach gets its turn. */
const POLLING_TICKS = 2000;
/** A timed call takes room on the engine's stack, of which deep recursion must not get less. */
const MOST_RECURSIVE_CALLS = 64;

/** Such a step is no stall, and is left out of what the core learns of ticks. */
const QUICK_STEP_MS = 0.008;
const SLOW_SPAN_MS = 0.002;

type Ending = "tick" | "python" | "edge" | "resumption";

/** Work in one bytecode that is timed until the next hook, by when its frame may be gone. */
interface HeldWork {
  readonly frames: readonly Frame[];
  readonly instruction: number;
  readonly cell: number;
}

export class Adapter implements CoreListener {
  readonly labels: ContextLabels;
  readonly #settings: AdapterSettings;
  readonly #core: HookCalls;
  readonly #clock: Clock;
  readonly #functions: Functions;
  readonly #stacks: Stacks<TimedCall>;
  readonly #spans: Spans;
  readonly #steps: Steps;
  readonly #timing: CallTiming;
  readonly #ticks: Ticks;
  readonly #steering: Steering;
  readonly #callees: Callees;
  readonly #collector: CollectorHook;
  readonly #suspects: Suspects;
  #isSampling = false;
  #isPolling = false;
  /** In a hook, which may run a sink or call CPython, and so reach other hooks. */
  #isBusy = false;
  #held: HeldWork | undefined;
  #collection = IGNORED;
  #ticksBeforeSpan = 0;

  constructor(settings: AdapterSettings) {
    const { python, layout, core, clock } = settings;
    this.#settings = settings;
    this.#core = hookCallsOf(core);
    this.#clock = clock;
    this.#functions = new Functions(python, layout, core, settings.files);
    this.#stacks = new Stacks(python, layout, this.#functions, {
      isHooked: (code) => this.#suspects.isHooked(code),
      hasCallspec: () => this.#core._spp_has_callspec() !== 0,
    });
    this.#spans = new Spans(this.#core, clock, this.#stacks, this.#functions);
    this.#ticks = new Ticks(python, layout, () => this.#onTicksUsed());
    this.#steps = new Steps(
      this.#core,
      clock,
      this.#stacks,
      this.#spans,
      this.#ticks,
      new BytecodeReader(python),
    );
    this.#timing = new CallTiming(python, clock, this.#core);
    const wrappers = new Wrappers(python, layout, {
      enterNative: (id, cell, self, args) =>
        this.#enterCall(this.#callees.byId[id] as Callee, cell >>> 0, self >>> 0, args),
      leaveNative: (token) => this.#leaveCall(token),
      enterPython: () => this.#enterPython(),
      leavePython: () => this.#leavePython(),
      allocate: (cell) => this.#allocate(cell >>> 0),
    });
    this.#steering = new Steering(wrappers);
    this.#callees = new Callees(python, layout, wrappers);
    this.#collector = new CollectorHook(python, layout, {
      onStart: () => (this.#collection = this.#enterCall(COLLECTOR, NO_CELL, 0, 0)),
      onStop: () => {
        this.#leaveCall(this.#collection);
        this.#collection = IGNORED;
        this.#guarded(() => this.#core._spp_collected());
      },
    });
    this.#suspects = new Suspects(python, this.#timing, {
      onEntry: () => this.#atFunctionEdge(() => this.#enterFunction()),
      onExit: (code) => {
        if (this.#suspects.isHooked(code)) {
          this.#atFunctionEdge(() => this.#leaveFunction());
        }
      },
    });
    this.labels = new ContextLabels(python, core);
  }

  walk(): void {
    this.#spans.walk(this.#held?.frames);
  }

  /** The C library's heap, which never shrinks. */
  heapSize(): number {
    return this.#settings.python.c._sbrk(0) >>> 0;
  }

  /** Comes before a session, which then need not show the slow part, and starts in the host. */
  prepare(): void {
    if (!this.#isSampling) {
      this.#callees.findImported();
      this.#stacks.refresh();
      this.#spans.begin(true);
    }
  }

  /** Called whenever a session has started or stopped. */
  setSampling(isSampling: boolean): void {
    this.#setHooked(isSampling);
    if (!isSampling) {
      this.#suspects.clear();
    }
  }

  #setHooked(isSampling: boolean): void {
    this.#ticks.hurry();
    if (isSampling === this.#isSampling) {
      return;
    }
    if (isSampling) {
      this.prepare();
    }
    this.#isSampling = isSampling;
    this.#held = undefined;
    this.#steps.giveUp();
    this.#ticks.setReservedForC(false);
    const isPatrolling = isSampling && this.#core._spp_begin_sampling(this.#clock.latest) !== 0;
    this.#steering.setOn(isSampling, isPatrolling);
    this.#collector.setInstalled(isSampling);
    this.#ticks.setInstalled(isSampling || this.#isPolling);
  }

  setPolling(isPolling: boolean): void {
    this.#isPolling = isPolling;
    this.#ticks.setInstalled(this.#isSampling || isPolling);
  }

  /** The time from here to the next hook is [idle], although Python is on the stack. */
  beginIdle(): void {
    this.#guarded(() => this.#hold(() => ({ frames: [], instruction: 0, cell: NO_CELL })));
  }

  /** Takes out every hook, without a word to the core or to CPython. */
  remove(): void {
    this.#setHooked(false);
    this.setPolling(false);
  }

  /** CPython is about to free what the hooks read, so all time from here on is [shutdown]. */
  beginShutdown(): void {
    const frames = [this.#functions.bracketed("[shutdown]")];
    this.#guarded(() => this.#hold(() => ({ frames, instruction: 0, cell: NO_CELL })));
    const held = this.#held;
    this.remove();
    this.#held = held;
  }

  #fail(error: unknown): void {
    this.remove();
    this.#settings.onFailure(error);
  }

  /** Whether the host, or a call that we time, is running its own code. */
  #isOutsideBytecode(): boolean {
    return this.#stacks.top === 0 || this.#stacks.topCall !== undefined;
  }

  /** Returns the time. The span ends at a tick, a return from Python or `run_sync`, or another edge. */
  #endSpan(ending: Ending, start = this.#clock.latest, end = this.#clock.read()): number {
    const held = this.#held;
    this.#stacks.refresh();
    if (this.labels.isInUse) {
      this.labels.follow(start);
    }

    const used = ending === "tick" ? this.#ticks.granted - 1 : this.#ticks.used;
    const ticks = Math.max(0, used - this.#ticksBeforeSpan) + 1;
    this.#ticksBeforeSpan = used;
    if (ending !== "tick" && this.#core._spp_is_look_overdue(end)) {
      this.#ticks.hurry();
    }
    if (held !== undefined || this.#spans.isTimed) {
      this.#steps.drop();
    }
    if (held !== undefined) {
      this.#held = undefined;
      this.#spans.endTimed(start, end, () => held.frames);
      this.#learn(held.cell, end - start, true);
    } else if (this.#isCompiling() && this.#stacks.topCall === undefined) {
      this.#chargeLastCall(start, end);
      this.#stacks.calls.pop();
    } else if (ending === "tick" && this.#hasCalledPython()) {
      this.#chargeLastCall(start, end);
    } else if (ending === "resumption") {
      this.#spans.endTimed(start, end, () => []);
    } else if (ending !== "python" && this.#wasTimed()) {
      this.#spans.endTimed(start, end);
      this.#core._spp_note_timed(start, end, ending === "tick" ? ticks : 0);
    } else {
      const stalled = this.#spans.endMetered(start, end, ticks);
      if (stalled !== 0) {
        this.#suspects.noteStall(stalled, start, end);
      } else if (ending !== "tick" && this.#core._spp_passed_deadline(end) > start) {
        this.#steps.seek(end);
      }
    }
    if (ending !== "tick") {
      this.#steps.end(end, false);
    }
    return end;
  }

  /** Without the Python frames that have just appeared above it. */
  #chargeLastCall(start: number, end: number): void {
    this.#spans.endTimed(start, end, () => this.#stacks.read(this.#stacks.lastCall?.caller));
  }

  /** Whether this is the first tick of Python code that a timed call has called. */
  #hasCalledPython(): boolean {
    const call = this.#stacks.lastCall;
    return this.#spans.isTimed && call?.runsPython === false && this.#stacks.topCall === undefined;
  }

  /** Compiling ends with the first tick of the code. */
  #isCompiling(): boolean {
    return this.#stacks.lastCall?.callee === COMPILER;
  }

  /** The return of Python code that a session began inside is not seen, but leaves no frames. */
  #wasTimed(): boolean {
    return this.#stacks.top === 0 || (this.#spans.isTimed && this.#stacks.topCall !== undefined);
  }

  /** At a hook that is no tick. */
  #beginSpan(isTimed: boolean): void {
    this.#steerHooks(isTimed);
    this.#spans.begin(isTimed);
    if (!isTimed && this.#steps.isSeeking) {
      this.#steps.beginAtEdge();
    }
    this.#core._spp_set_hook_aside(this.#clock.latest);
  }

  /** For the span that is about to begin. */
  #steerHooks(isTimed: boolean): void {
    const call = this.#stacks.lastCall;
    this.#steering.setInnermostCall(call);
    // A stall in one of the calls that a timed call makes is placed well enough.
    if (call?.caller === this.#stacks.top && !call.runsPython) {
      this.#steering.timeOnlyEarningCalls();
    } else {
      this.#steering.timeCallsFrom(this.#core._spp_shortest_timed_ns(this.#clock.latest));
    }
    // Any C function may call Python, whose time is not its own.
    this.#ticks.setReservedForC(isTimed && call !== undefined);
  }

  #learn(cell: number, ms: number, isPatrolled: boolean): void {
    if (cell === NO_CELL) {
      return;
    }
    this.#timing.learn(cell, ms);
    if (isPatrolled) {
      this.#core._spp_note_patrolled_work(ms, this.#clock.latest);
    }
  }

  #onTicksUsed(): void {
    if (this.#isBusy) {
      return;
    }
    this.#isBusy = true;
    try {
      if (this.#isSampling) {
        this.#onTick();
        this.#ticksBeforeSpan = 0;
      } else {
        this.#ticks.grant(POLLING_TICKS);
        this.#core._spp_sample(this.#clock.read());
      }
    } catch (error) {
      this.#fail(error);
    }
    this.#isBusy = false;
  }

  /** This is the busiest hook by far, and finds the caches cold. So its usual way is kept short. */
  #onTick(): void {
    const start = this.#clock.latest;
    const end = this.#clock.read();
    const isSameThread = this.#stacks.refresh();
    const isUsual =
      isSameThread && !this.#spans.isTimed && !this.#isOutsideBytecode() && !this.labels.isInUse;
    const isQuickStep = isUsual && this.#steps.isSeeking && end - start < QUICK_STEP_MS;
    if (isQuickStep && !this.#steps.end(end, true)) {
      this.#core._spp_note_tick();
      this.#spans.begin(false);
      this.#steps.beginAtTick();
      return;
    }

    const plan = isQuickStep ? this.#lookAgain() : this.#lookAndSeek(isUsual, start, end);
    if (isUsual) {
      this.#steering.timeCallsFrom(PLAN.shortestTimedNsOf(plan));
      this.#spans.begin(false);
    } else {
      this.#steerHooks(this.#isOutsideBytecode());
      this.#spans.begin(this.#isOutsideBytecode());
      this.#core._spp_set_hook_aside(this.#clock.latest);
    }
    this.#carryOut(plan);
    // One slow tick may hold both a deadline and the moment that is then sought.
    const isSlowTick = PLAN.ticksOf(plan) === 1 && end - start >= SLOW_SPAN_MS;
    const isStep = !this.#spans.isTimed && (this.#steps.isSeeking || isSlowTick);
    if (isStep) {
      this.#steps.beginAtTick();
    } else {
      this.#ticks.grant(this.#isCompiling() ? 1 : PLAN.ticksOf(plan));
    }
  }

  /** Ends the span, and returns a plan. */
  #lookAndSeek(isUsual: boolean, start: number, end: number): number {
    const ticks = Math.max(1, this.#ticks.granted - this.#ticksBeforeSpan);
    let plan = isUsual ? this.#core._spp_end_and_look(start, end, ticks) : 0;
    if (plan === 0) {
      this.#endSpan("tick", start, end);
      plan = this.#lookAgain();
    }
    this.#suspectIfFound(plan, start);
    if (PLAN.isSampleOwed(plan)) {
      this.#steps.seek(end);
    }
    return this.#steps.end(end, true) ? this.#lookAgain() : plan;
  }

  /** Time that is owed to labels waits until they are back, which may be between deadlines. */
  #lookAgain(): number {
    return this.#core._spp_look(this.#clock.latest, this.labels.isInUse);
  }

  #carryOut(plan: number): void {
    this.#steering.follow(plan);
    if (PLAN.isSeekingSuspects(plan) !== this.#suspects.isSearching) {
      this.#suspects.setSearching(this.#isSampling && !this.#suspects.isSearching);
    }
    this.#functions.forgetIfTooMany();
  }

  /** Comes before the next span marks its frames. */
  #suspectIfFound(plan: number, spanStart: number): void {
    if (PLAN.hasFoundSuspect(plan)) {
      this.#suspects.add(this.#stacks.codeOf(this.#stacks.certainPart().frame), spanStart);
    }
  }

  /** Runs `hook` unless hooks are off, and keeps its failure from the program. */
  #guarded(hook: () => number | void): number {
    if (this.#isBusy || !this.#isSampling) {
      return IGNORED;
    }
    this.#isBusy = true;
    try {
      return hook() ?? 0;
    } catch (error) {
      this.#fail(error);
      return IGNORED;
    } finally {
      this.#isBusy = false;
    }
  }

  #enterCall(callee: Callee, cell: number, self: number, args: number): number {
    return this.#guarded(() => {
      if (this.#isDeepRecursion(callee)) {
        return IGNORED;
      }
      this.#endSpan("edge");
      if (callee.role === "monitors") {
        this.#suspects.clear();
      }
      const { calls, top } = this.#stacks;
      const { mayBeOutside } = this.#steering;
      const token = calls.length;
      const call = new TimedCall(this.#functions, callee, self, cell, top, mayBeOutside);
      calls.push(call);
      if (callee.role === "evaluates" && this.#isSource(this.#settings.python.word(args))) {
        calls.push(new TimedCall(this.#functions, COMPILER, 0, NO_CELL, top, mayBeOutside));
        this.#ticks.hurry();
      }
      if (callee.role === "javaScript" || callee.role === "suspends") {
        this.#steering.setMayBeOutside(true);
      }
      this.#beginSpan(true);
      call.startedAt = this.#clock.latest;
      return token;
    });
  }

  #isDeepRecursion(callee: Callee): boolean {
    this.#stacks.refresh();
    const { calls } = this.#stacks;
    return (
      calls.length >= MOST_RECURSIVE_CALLS &&
      !callee.isAlwaysTimed &&
      calls.some((call) => call.callee === callee)
    );
  }

  #isSource(object: number): boolean {
    const { python } = this.#settings;
    return python.typeOf(object) === python.c._PyUnicode_Type;
  }

  /** The call is closed even if the session has ended inside it. */
  #leaveCall(token: number): void {
    if (token === IGNORED) {
      return;
    }
    this.#stacks.refresh();
    const { calls } = this.#stacks;
    const call = calls[token];
    if (call === undefined) {
      return;
    }
    this.#guarded(() => {
      const { role } = call.callee;
      const now = this.#endSpan(role === "suspends" ? "resumption" : "edge");
      this.#learn(call.cell, now - call.startedAt, call.callee.isPatrolled);
      if (role === "loadsExtension") {
        this.#findMore();
      }
      dropFrom(calls, token);
      this.#steering.setMayBeOutside(call.mayBeOutside);
      this.#beginSpan(this.#isOutsideBytecode());
    });
    dropFrom(calls, token);
  }

  #findMore(): void {
    const start = this.#clock.latest;
    this.#callees.findMore();
    this.#spans.endTimed(start, this.#clock.read(), () => [
      this.#functions.bracketed("[profiler]"),
    ]);
  }

  #enterPython(): number {
    return this.#guarded(() => {
      this.#endSpan("edge");
      this.#steering.setMayBeOutside(false);
      this.#beginSpan(false);
    });
  }

  #leavePython(): void {
    this.#steering.setMayBeOutside(true);
    this.#guarded(() => {
      this.#endSpan("python");
      this.#beginSpan(true);
    });
  }

  /** A session that has ended where CPython could not be called has left these hooks behind. */
  #atFunctionEdge(hook: () => void): void {
    if (this.#isSampling) {
      this.#guarded(hook);
    } else {
      this.#suspects.clear();
    }
  }

  #enterFunction(): void {
    const now = this.#endSpan("edge");
    this.#beginSpan(false);
    if (this.#suspects.noteEntry(this.#stacks.codeOf(this.#stacks.top), now)) {
      this.#core._spp_note_suspect(true);
      this.#ticks.hurry();
    }
  }

  #leaveFunction(): void {
    const now = this.#endSpan("edge");
    if (this.#suspects.noteExit(this.#stacks.codeOf(this.#stacks.top), now)) {
      this.#core._spp_note_suspect(false);
      this.#ticks.hurry();
    }
    this.#beginSpan(false);
    this.#stacks.unmarkTop();
  }

  /** A bytecode that allocates a large block is about to fill it. */
  #allocate(cell: number): void {
    this.#guarded(() => {
      this.#stacks.refresh();
      const instruction = this.#stacks.instruction();
      if (!this.#isOutsideBytecode() && this.#held?.instruction !== instruction) {
        this.#hold(() => ({ frames: this.#stacks.read(), instruction, cell }));
      }
    });
  }

  #hold(describe: () => HeldWork): void {
    this.#endSpan("edge");
    this.#beginSpan(true);
    this.#held = describe();
    this.#ticks.hurry();
  }
}

/** Setting the length is much slower. */
function dropFrom(items: unknown[], index: number): void {
  while (items.length > index) {
    items.pop();
  }
}
