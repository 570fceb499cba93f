import { createQuickJS } from "../../../../dist/quickjs/index.js";
import { bareStacks, MARK_MS, record } from "../../../support/recorded-lua.js";

/**
 * A perf QuickJS whose clock stands still, except in the global `mark()`. So a profile holds
 * exactly the stacks at which the script called that.
 */
export async function createMarkingQuickJS() {
  let now = 0;
  performance.now = () => now;
  const quickjs = await createQuickJS({ perf: true }).finally(() => delete performance.now);
  quickjs.setGlobal("mark", () => {
    now += MARK_MS;
  });
  return quickjs;
}

/** Runs `source` as t.js, and returns its profile. */
export async function profileScript(source, options) {
  const quickjs = await createMarkingQuickJS();
  return record(quickjs, () => quickjs.run(source, { name: "t.js" }), options);
}

/** The stacks at which `source` calls `mark()`, without that frame, files or lines. */
export async function markedStacks(source, options) {
  const stacks = bareStacks(await profileScript(source, options));
  return stacks.map((stack) => stack.replace(/;mark$/, ""));
}
