// The collector tells `gc.callbacks` when it starts and stops. So that the program finds nothing of
// ours in that list, the interpreter gets another, into which we copy it for each announcement.

import type { Interpreter } from "../cpython/interpreter.js";
import type { Layout } from "../cpython/layout.js";

const LIST_END = 0x7fffffff;

export interface CollectorListener {
  readonly onStart: () => void;
  readonly onStop: () => void;
}

export class CollectorHook {
  readonly #python: Interpreter;
  readonly #reference: number;
  readonly #theirs: number;
  readonly #ours: number;

  constructor(python: Interpreter, layout: Layout, listener: CollectorListener) {
    const { c } = python;
    this.#python = python;
    this.#reference = layout.collectorCallbacks;
    this.#theirs = python.word(this.#reference);
    this.#ours = c._PyList_New(0);

    const dropCopies = python.createFunction(() => c._PyList_SetSlice(this.#ours, 1, LIST_END, 0));
    const announce = python.createFunction((phase) => {
      (python.text(phase) === "start" ? listener.onStart : listener.onStop)();
      if (c._PyList_Size(this.#theirs) > 0) {
        c._PyList_SetSlice(this.#ours, 1, LIST_END, this.#theirs);
        c._PyList_Append(this.#ours, dropCopies);
      }
    });
    c._PyList_Append(this.#ours, announce);
  }

  setInstalled(isInstalled: boolean): void {
    this.#python.setWord(this.#reference, 0, isInstalled ? this.#ours : this.#theirs);
  }
}
