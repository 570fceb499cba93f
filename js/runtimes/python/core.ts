import { type EmscriptenModule, findBuild, instantiate } from "../../record/module/emscripten.js";
import type { ProfilerModule } from "../../record/module/exports.js";
import factory from "../../wasm/python-perf.mjs";

/** What src/runtimes/python/imports.js calls. */
export interface CoreListener {
  walk(): void;
  heapSize(): number;
  setSampling(isSampling: boolean): void;
}

/** The fields of what the core plans for the time until the next look. */
export const PLAN = {
  ticksOf: (plan: number) => plan & 0xfff,
  shortestTimedNsOf: (plan: number) => (plan >> 12) & 0xffff,
  isPatrolling: (plan: number) => (plan & (1 << 28)) !== 0,
  isSeekingSuspects: (plan: number) => (plan & (1 << 29)) !== 0,
  hasFoundSuspect: (plan: number) => (plan & (1 << 30)) !== 0,
  isSampleOwed: (plan: number) => (plan & (1 << 31)) !== 0,
};

/** The functions that the hooks call. Times are in milliseconds, and C gives 0 for false. */
export interface HookCalls {
  _spp_add_function(description: number, line: number): void;
  _spp_add_bracketed(name: number): void;
  _spp_has_callspec(): number;
  _spp_begin_sampling(now: number): number;
  _spp_begin_timed(now: number): void;
  _spp_end_timed(now: number): void;
  _spp_end_unless_stall(start: number, end: number, ticks: number): number;
  _spp_end_and_look(start: number, end: number, ticks: number): number;
  _spp_look(now: number, mayBeOwed: boolean): number;
  _spp_sample(now: number): void;
  _spp_has_fine_clock(): number;
  _spp_latest_tick_ms(): number;
  _spp_is_look_overdue(now: number): number;
  _spp_note_stall(start: number, end: number, ticks: number, code: number, isPlaced: boolean): void;
  _spp_note_tick(): void;
  _spp_set_hook_aside(start: number): void;
  _spp_passed_deadline(now: number): number;
  _spp_note_timed(start: number, end: number, ticks: number): void;
  _spp_note_patrolled_work(ms: number, now: number): void;
  _spp_note_suspect(isEntered: boolean): void;
  _spp_shortest_timed_ns(now: number): number;
  _spp_note_long_call(ms: number, now: number): number;
  _spp_pauses(): number;
  _spp_collected(): void;
}

/** A lookup among all that an Emscripten module has is slow, so they are copied out. */
export function hookCallsOf(core: Core): HookCalls {
  const own = Object.entries(core).filter(([name]) => name.startsWith("_spp_"));
  // A literal has quick properties, however the object that it copies was made.
  return { ...Object.fromEntries(own) } as unknown as HookCalls;
}

/** What src/runtimes/python exports, and what we use of src/hosts/emscripten. */
export interface Core extends EmscriptenModule, ProfilerModule, HookCalls {
  _spp_open(): void;
  _spp_function_create(
    name: number,
    chunk: number,
    firstLine: number,
    lastLine: number,
    firstColumn: number,
    sourceHash: bigint,
  ): number;
  _spp_hash_source(bytes: number, size: number): bigint;
  _spp_set_clock_step(ms: number): void;
  _spp_switch_labels(ms: number, labels: number): void;
  _spp_capture_labels(): number;
  _spp_release_labels(labels: number): void;
  _sp_js_set_polling(isWanted: boolean): void;
  samplepointPython?: CoreListener;
}

const BUILDS = {
  "python-perf": {
    factory,
    wasmUrl: () => new URL("../../wasm/python-perf.wasm", import.meta.url),
  },
};

/** The clock that the hooks and the core share. */
export class Clock {
  /** The last reading, whoever took it. */
  latest = 0;
  /** The least that it has been seen to move. */
  stepMs = Infinity;
  onStep: ((ms: number) => void) | undefined;
  readonly #source: () => number;

  constructor(source: () => number = performance.now.bind(performance)) {
    this.#source = source;
  }

  read(): number {
    const now = this.#source();
    if (now > this.latest && now - this.latest < this.stepMs) {
      this.stepMs = now - this.latest;
      this.onStep?.(this.stepMs);
    }
    return (this.latest = now);
  }
}

export async function loadCore(clock: Clock, wasmUrl?: URL | string): Promise<Core> {
  const build = await findBuild(BUILDS, "python-perf", wasmUrl);
  const core = await instantiate<Core>(build, { samplepointClock: () => clock.read() });
  clock.onStep = (ms) => core._spp_set_clock_step(ms);
  core._spp_open();
  return core;
}
