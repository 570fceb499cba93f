// `sys.monitoring` tells a tool when a Python function is entered and when it returns. We take a
// tool's id only when there is something to be told, and give it back before the program can ask.

import { assume, type Interpreter } from "../cpython/interpreter.js";

/** Of the six ids, the one that is meant for optimizers, of which Pyodide has none. */
const TOOL = 5;
const EVENTS = { entry: 0x1, return: 0x4 } as const;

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
  readonly onReturn: () => void;
}

export class Monitor {
  readonly #python: Interpreter;
  readonly #api = new Map<string, number>();
  readonly #name: number;
  readonly #callbacks: readonly (readonly [event: number, callback: number])[];
  /** We have a reference to each. */
  readonly #codes = new Set<number>();
  #hasId = false;
  #isEverywhere = false;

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
    this.#callbacks = [
      [EVENTS.entry, python.createFunction(listener.onEntry)],
      [EVENTS.return, python.createFunction(listener.onReturn)],
    ];
  }

  get isEverywhere(): boolean {
    return this.#isEverywhere;
  }

  /** Whether to be told of all functions. It comes to nothing if the program has our id. */
  setEverywhere(isEverywhere: boolean): void {
    this.#isEverywhere = isEverywhere;
    if (isEverywhere ? this.#takeId() : this.#hasId) {
      this.#call("set_events", [], isEverywhere ? EVENTS.entry | EVENTS.return : 0);
    }
  }

  /** Returns whether we will be told of the function with this code. */
  add(code: number): boolean {
    if (!this.#takeId() || !this.#call("set_local_events", [code], EVENTS.entry | EVENTS.return)) {
      return false;
    }
    this.#python.c._Py_IncRef(code);
    this.#codes.add(code);
    return true;
  }

  delete(code: number): void {
    if (this.#codes.has(code) && this.#call("set_local_events", [code], 0)) {
      this.#codes.delete(code);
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
    this.#hasId = !this.#call("free_tool_id", []);
  }

  #takeId(): boolean {
    if (!this.#hasId && this.#call("use_tool_id", [this.#name])) {
      this.#hasId = true;
      this.#callbacks.forEach(([event, callback]) => this.#register(event, callback));
    }
    return this.#hasId;
  }

  #register(event: number, callback: number): void {
    this.#call("register_callback", [this.#python.c._PyLong_FromLong(event), callback]);
  }

  /** CPython never frees small integers, so their references are not counted here. */
  #call(name: Call, objects: readonly number[], events?: number): boolean {
    const { c } = this.#python;
    const last = events === undefined ? [] : [c._PyLong_FromLong(events)];
    const args = [c._PyLong_FromLong(TOOL), ...objects, ...last];
    return this.#python.tryCall(this.#api.get(name) ?? 0, args);
  }
}
