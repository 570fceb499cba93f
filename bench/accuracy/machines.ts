import { setInterval } from "node:timers/promises";
import type { Build } from "../../js/host/emscripten.js";
import type { JitOptions } from "../../js/lua/jit.js";
import { openLua } from "../../js/lua/state.js";
import type { Lua } from "../../js/lua/types.js";

/** A Lua state, with the time that passes around it. */
export interface Machine {
  readonly lua: Lua;
  now(): number;
  /** Keeps JavaScript busy. */
  spend(ms: number): void;
  /** Yields once for each tick of a timer. */
  timer(periodMs: number): AsyncIterable<unknown> | Iterable<unknown>;
}

/** `clockStepMs` coarsens the profiler's clock, and no other. */
export type MachineFactory = (clockStepMs?: number) => Promise<Machine>;

interface WorkClockModule {
  _emscripten_get_now(): number;
  _work_clock_advance(ms: number): void;
}

async function buildAt(path: string): Promise<Build> {
  const base = new URL(`../../dist/${path}`, import.meta.url).href;
  const glue = (await import(`${base}.mjs`)) as { default: Build["factory"] };
  return { factory: glue.default, wasmUrl: `${base}.wasm` };
}

function inSteps(now: () => number, stepMs: number | undefined): () => number {
  return stepMs === undefined ? now : () => Math.floor(now() / stepMs) * stepMs;
}

function inRealTime(path: string, options: JitOptions): MachineFactory {
  return async (clockStepMs) => {
    const now = performance.now.bind(performance);
    const settings = { samplepointClock: inSteps(now, clockStepMs) };
    return {
      lua: await openLua(await buildAt(path), options, settings),
      now,
      spend(ms) {
        const end = now() + ms;
        while (now() < end) {
          // busy
        }
      },
      timer: (periodMs) => setInterval(periodMs),
    };
  };
}

export const withJiterpreter = inRealTime("wasm/lua-perf", { jit: true });
export const interpreterOnly = inRealTime("wasm/lua-perf", { jit: false });
export const everyNthHook = inRealTime("test-wasm/lua-nth-hook", { jit: false });

/** The same sampler on the repeatable clock of tests/wasm/work_clock.c. */
export const onWorkClock: MachineFactory = async (clockStepMs) => {
  const build = await buildAt("test-wasm/lua-work-clock");
  let clock: WorkClockModule;
  const factory: Build["factory"] = async (settings) =>
    (clock = (await build.factory(settings)) as WorkClockModule);
  const now = (): number => clock._emscripten_get_now();
  const spend = (ms: number): void => {
    clock._work_clock_advance(ms);
  };

  const settings = { samplepointClock: inSteps(now, clockStepMs) };
  return {
    lua: await openLua({ ...build, factory }, { jit: false }, settings),
    now,
    spend,
    *timer(periodMs) {
      for (;;) {
        spend(periodMs - (now() % periodMs));
        yield;
      }
    },
  };
};
