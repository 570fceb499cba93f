// `sys.monitoring` tells a tool when a Python function is entered and when it is left. We take a
// tool's id only when there is something to be told, and give it back before the program can ask.

import { getOrInsert } from "../../../base/maps.js";
import { assume, type Interpreter } from "../cpython/interpreter.js";

/** Of the six ids, the one that is meant for optimizers, of which Pyodide has none. */
const TOOL = 5;
const EVENTS = { start: 0x1, resume: 0x2, return: 0x4, yield: 0x8 } as const;
const LOCAL_EVENTS = EVENTS.start | EVENTS.resume | EVENTS.return | EVENTS.yield;

const API = [
  "use_tool_id",
  "free_tool_id",
  "register_callback",
  "set_events",
  "set_local_events",
] as const;
type Call = (typeof API)[number];

/** Neither may throw. The function's frame is the current one. */
export interface MonitorListener {
  readonly onEntry: () => void;
  /** By an exception, it may be any function. */
  readonly onExit: (code: number) => void;
}

export class Monitor {
  readonly #python: Interpreter;
  readonly #api = new Map<string, number>();
  readonly #name: number;
  /** This event differs between versions, and can only be asked for everywhere. */
  readonly #unwinding: number;
  readonly #callbacks: readonly (readonly [event: number, callback: number])[];
  /** We have a reference to each. */
  readonly #codes = new Set<number>();
  readonly #integers = new Map<number, number>();
  #hasId = false;
  #isRefused = false;
  /** What is wanted, and what CPython has been told. */
  #isEverywhere = false;
  #globalEvents = 0;

  constructor(python: Interpreter, listener: MonitorListener) {
    const { c } = python;
    this.#python = python;
    const members = c._PyModule_GetDict(python.monitoring);
    for (const name of API) {
      const call = python.lookUp(members, name);
      assume(call !== 0, `it has no sys.monitoring.${name}`);
      c._Py_IncRef(call);
      this.#api.set(name, call);
    }
    this.#name = python.createText("samplepoint");
    this.#unwinding = python.run("import sys; sys.monitoring.events.PY_UNWIND", {}) as number;
    const onEntry = python.createFunction(listener.onEntry);
    const onExit = python.createFunction(listener.onExit);
    this.#callbacks = [
      [EVENTS.start, onEntry],
      [EVENTS.resume, onEntry],
      [EVENTS.return, onExit],
      [EVENTS.yield, onExit],
      [this.#unwinding, onExit],
    ];
  }

  get isEverywhere(): boolean {
    return this.#isEverywhere;
  }

  /** Whether to be told of all functions. It comes to nothing if the program has our id. */
  setEverywhere(isEverywhere: boolean): void {
    this.#isEverywhere = isEverywhere;
    if (!isEverywhere || this.#takeId()) {
      this.#updateGlobalEvents();
    }
  }

  tellsOf(code: number): boolean {
    return (this.#globalEvents & LOCAL_EVENTS) !== 0 || this.#codes.has(code);
  }

  /** Returns whether we will be told of the function with this code. */
  add(code: number): boolean {
    if (!this.#takeId() || !this.#call("set_local_events", code, this.#int(LOCAL_EVENTS))) {
      return false;
    }
    this.#python.c._Py_IncRef(code);
    this.#codes.add(code);
    this.#updateGlobalEvents();
    return true;
  }

  delete(code: number): void {
    if (this.#codes.has(code) && this.#call("set_local_events", code, this.#int(0))) {
      this.#codes.delete(code);
      this.#updateGlobalEvents();
      this.#python.c._Py_DecRef(code);
    }
  }

  /** Leaves `sys.monitoring` as we found it. */
  release(): void {
    if (!this.#hasId) {
      return;
    }
    this.setEverywhere(false);
    this.#codes.forEach((code) => this.delete(code));
    for (const [event] of this.#callbacks) {
      this.#register(event, this.#python.c.__Py_NoneStruct);
    }
    this.#hasId = !this.#call("free_tool_id");
  }

  #updateGlobalEvents(): void {
    const unwinding = this.#isEverywhere || this.#codes.size > 0 ? this.#unwinding : 0;
    const events = unwinding | (this.#isEverywhere ? LOCAL_EVENTS : 0);
    if (
      this.#hasId &&
      events !== this.#globalEvents &&
      this.#call("set_events", this.#int(events))
    ) {
      this.#globalEvents = events;
    }
  }

  /** An audit hook may refuse our callbacks, and would only be asked again and again. */
  #takeId(): boolean {
    if (!this.#hasId && !this.#isRefused && this.#call("use_tool_id", this.#name)) {
      this.#hasId = true;
      this.#isRefused = !this.#callbacks.every(([event, callback]) =>
        this.#register(event, callback),
      );
    }
    return this.#hasId && !this.#isRefused;
  }

  #register(event: number, callback: number): boolean {
    return this.#call("register_callback", this.#int(event), callback);
  }

  #int(value: number): number {
    return getOrInsert(this.#integers, value, () => this.#python.c._PyLong_FromLong(value));
  }

  #call(name: Call, ...args: number[]): boolean {
    return this.#python.tryCall(this.#api.get(name) ?? 0, [this.#int(TOOL), ...args]);
  }
}
