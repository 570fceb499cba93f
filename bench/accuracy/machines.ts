import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { setInterval } from "node:timers/promises";
import type { Build } from "../../js/record/module/emscripten.js";
import type { Profiler } from "../../js/record/sessions/types.js";
import { inSteps } from "../cost/clock.js";

/** What the harness needs of a Lua state or a QuickJS context. */
export interface Guest {
  readonly profiler: Profiler;
  setGlobal(name: string, value: (ms: number) => void): void;
  run(source: string, options: { name: string }): unknown;
  call(name: string, ...args: unknown[]): unknown;
  close(): void;
}

/** A guest, with the time that passes around it. */
export interface Machine {
  readonly guest: Guest;
  now(): number;
  /** Keeps the host busy. */
  spend(ms: number): void;
  /** Yields once for each tick of a timer. */
  timer(periodMs: number): AsyncIterable<unknown> | Iterable<unknown>;
}

/** `clockStepMs` coarsens the profiler's clock, and no other. */
export type MachineFactory = (clockStepMs?: number) => Promise<Machine>;

/** Opens a guest, with its language's phases loaded. */
export type GuestFactory = (
  build: Build,
  settings: { samplepointClock?: () => number },
) => Promise<Guest>;

interface WorkClockModule {
  _emscripten_get_now(): number;
  _work_clock_advance(ms: number): void;
  _work_clock_allow_bell(): void;
  _work_clock_set_pace(nsPerBlock: number): void;
}

export function guestSource(name: string): string {
  return readFileSync(new URL(name, import.meta.url), "utf8");
}

async function buildAt(path: string): Promise<Build> {
  const base = new URL(`../../dist/${path}`, import.meta.url).href;
  const glue = (await import(`${base}.mjs`)) as { default: Build["factory"] };
  return { name: basename(path), factory: glue.default, wasmUrl: `${base}.wasm` };
}

export function inRealTime(path: string, open: GuestFactory): MachineFactory {
  return async (clockStepMs) => {
    const now = performance.now.bind(performance);
    const settings =
      clockStepMs === undefined ? {} : { samplepointClock: inSteps(now, clockStepMs) };
    return {
      guest: await open(await buildAt(path), settings),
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

/** For a build that has the repeatable clock of tests/wasm/work_clock.c. */
export function inWorkTime(
  path: string,
  open: GuestFactory,
  { nsPerBlock, hasBell = false }: { nsPerBlock: number; hasBell?: boolean },
): MachineFactory {
  return async (clockStepMs) => {
    const build = await buildAt(path);
    let clock: WorkClockModule;
    const factory: Build["factory"] = async (settings) => {
      clock = (await build.factory(settings)) as WorkClockModule;
      clock._work_clock_set_pace(nsPerBlock);
      if (hasBell) {
        clock._work_clock_allow_bell();
      }
      return clock;
    };
    const now = (): number => clock._emscripten_get_now();
    const spend = (ms: number): void => {
      clock._work_clock_advance(ms);
    };

    return {
      guest: await open({ ...build, factory }, { samplepointClock: inSteps(now, clockStepMs) }),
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
}
