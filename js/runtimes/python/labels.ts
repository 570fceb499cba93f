// Pinned labels live in a context variable, so asyncio hands them on to the tasks and callbacks that
// labelled work starts. Its value is a capsule that holds a reference to the core's set.

import type { Core } from "./core.js";
import type { Interpreter } from "./cpython/interpreter.js";

const CREATE_VARIABLE = `
import _contextvars
variable = _contextvars.ContextVar("samplepoint.labels")
keep(id(variable))
`;

export class ContextLabels {
  readonly #python: Interpreter;
  readonly #core: Core;
  readonly #releaseCapsule: number;
  readonly #result: number;
  #variable = 0;
  #isInUse = false;

  constructor(python: Interpreter, core: Core) {
    const { c } = python;
    this.#python = python;
    this.#core = core;
    this.#result = python.allocate(4);
    this.#releaseCapsule = c.addFunction(
      (capsule) => core._spp_release_labels(c._PyCapsule_GetPointer(capsule, 0)),
      "vi",
    );
    const keep = (variable: number): void => {
      this.#variable = variable;
      c._Py_IncRef(variable);
    };
    python.run(CREATE_VARIABLE, { keep });
  }

  get isInUse(): boolean {
    return this.#isInUse;
  }

  /** Makes the labels of Python's current context the core's, as of the time `ms`. */
  follow(ms: number): void {
    const { c } = this.#python;
    if (c._PyThreadState_GetUnchecked() === 0) {
      return;
    }
    c._PyContextVar_Get(this.#variable, 0, this.#result);
    const capsule = this.#python.word(this.#result);
    this.#core._spp_switch_labels(ms, capsule === 0 ? 0 : c._PyCapsule_GetPointer(capsule, 0));
    c._Py_DecRef(capsule);
  }

  /** Runs `work` with the core's labels in Python's current context. */
  lend<Result>(work: () => Result): Result {
    const { c } = this.#python;
    const labels = this.#core._spp_capture_labels();
    if (labels === 0) {
      return work();
    }
    this.#isInUse = true;
    const capsule = c._PyCapsule_New(labels, 0, this.#releaseCapsule);
    const token = c._PyContextVar_Set(this.#variable, capsule);
    c._Py_DecRef(capsule);
    try {
      return work();
    } finally {
      c._PyContextVar_Reset(this.#variable, token);
      c._Py_DecRef(token);
    }
  }
}
