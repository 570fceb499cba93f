// The built product, and the timing of sides that take turns in one process.
import type * as LuaApi from "samplepoint/lua";
import type * as QuickJSApi from "samplepoint/quickjs";

export const STEPS = 100;

const built = (path: string): string => new URL(`../../dist/${path}`, import.meta.url).href;
export const { createLua, live } = (await import(built("lua/index.js"))) as typeof LuaApi;
export const { createQuickJS } = (await import(built("quickjs/index.js"))) as typeof QuickJSApi;

/** It takes STEPS steps. */
export type Side = () => unknown;

function nanosecondsPerStep(side: Side, turnMs: number): number {
  const start = performance.now();
  let steps = 0;
  while (performance.now() - start < turnMs) {
    side();
    steps += STEPS;
  }
  return ((performance.now() - start) * 1e6) / steps;
}

/** For each round after one to warm up, each side's time for a step. */
export function takeTurns(sides: readonly Side[], turnMs: number, rounds: number): number[][] {
  const round = (): number[] => sides.map((side) => nanosecondsPerStep(side, turnMs));
  return Array.from({ length: 1 + rounds }, round).slice(1);
}
