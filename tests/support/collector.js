import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

setFlagsFromString("--expose-gc");
export const collect = runInNewContext("gc");

/** More than a test has of FinalizationRegistries, each of which reports in a turn of its own. */
const TURNS = 20;

/** A WeakRef holds on until its job ends, so this first waits for that. */
export async function collectGarbage() {
  await setImmediate();
  collect();
  for (let turn = 0; turn < TURNS; turn++) {
    await setImmediate();
  }
}

export async function countAlive(weakRefs) {
  await collectGarbage();
  return weakRefs.filter((weakRef) => weakRef.deref() !== undefined).length;
}
