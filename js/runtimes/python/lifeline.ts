import { Lifeline } from "../../record/module/lifeline.js";
import type { Interpreter } from "./cpython/interpreter.js";

/**
 * A hook may run the app's code where Python must not run, as in the allocator or while an exception
 * is on its way. So that code runs without the GIL, for which Pyodide refuses its calls.
 */
export class PythonLifeline extends Lifeline {
  readonly #c: Interpreter["c"];
  /** The thread whose GIL we have given up, or 0. */
  #waitingThread = 0;

  constructor(python: Interpreter) {
    super();
    this.#c = python.c;
  }

  override callOut(callback: () => void): void {
    if (this.#c._PyThreadState_GetUnchecked() === 0) {
      return super.callOut(callback);
    }
    this.#waitingThread = this.#c._PyEval_SaveThread();
    try {
      super.callOut(callback);
    } finally {
      this.#takeGil();
    }
  }

  /** The app's code may stop a session, which takes our hooks out of CPython. */
  override enter<Result>(call: () => Result): Result {
    if (this.#waitingThread === 0) {
      return super.enter(call);
    }
    this.#takeGil();
    try {
      return super.enter(call);
    } finally {
      this.#waitingThread = this.#c._PyEval_SaveThread();
    }
  }

  #takeGil(): void {
    this.#c._PyEval_RestoreThread(this.#waitingThread);
    this.#waitingThread = 0;
  }
}
