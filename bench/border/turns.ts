// The built product, and the timing of sides that take turns in one process.
import type * as LuaApi from "samplepoint/lua";
import type * as QuickJSApi from "samplepoint/quickjs";
import { importBuilt } from "../cost/built.js";

export const STEPS = 100;

export const { createLua, live } = await importBuilt<typeof LuaApi>("lua/index.js");
export const { createQuickJS } = await importBuilt<typeof QuickJSApi>("quickjs/index.js");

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
