import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/**
 * On its way out Node waits for V8's compiler threads, and hangs for ever if one of them is waiting
 * for a collection. Collecting first leaves them room.
 */
export function prepareToExit(): void {
  setFlagsFromString("--expose-gc");
  (runInNewContext("gc") as () => void)();
}
