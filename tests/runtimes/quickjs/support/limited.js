import { createQuickJS } from "../../../../dist/quickjs/index.js";

export const BUILDS = [
  ["plain", false],
  ["perf", true],
];

/**
 * A QuickJS whose clock moves by `clock.stepMs` at each reading, and so only where the engine looks
 * at it. Work that never looks is never stopped.
 */
export async function createLimited(options) {
  const clock = { now: 0, stepMs: 1 };
  const errors = [];
  performance.now = () => (clock.now += clock.stepMs);
  const quickjs = await createQuickJS({
    printError: (line) => errors.push(line),
    ...options,
  }).finally(() => delete performance.now);
  return { quickjs, clock, errors };
}
