import { createContext, Script } from "node:vm";

// Made ahead of time, as it takes milliseconds that a profile would show as idle.
const context = createContext();

/** No signal handler can run during a wasm loop, but node:vm can end one from another thread. */
export function interruptibly<Result>(work: () => Result): Result {
  context.work = work;
  return new Script("work()").runInContext(context, { breakOnSigint: true }) as Result;
}

/** Whether `interruptibly` threw this for Ctrl-C. */
export function isInterruption(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_INTERRUPTED";
}
