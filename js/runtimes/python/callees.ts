// What there is to wrap, and what each wrapped function means for a profile.

import { assume, type Interpreter, OBJECT } from "./cpython/interpreter.js";
import { JavaScriptNames } from "./cpython/javascript-names.js";
import type { Layout } from "./cpython/layout.js";
import { type Native, NativeFinder } from "./cpython/natives.js";
import type { Frame, Functions } from "./functions.js";
import type { Shape, Target, Wrappers } from "./hooks/wrappers.js";
import type { OpenCall } from "./stacks.js";

export type Role =
  | "native"
  | "javaScript"
  /** Python's stack is put aside while it waits, and the host goes on. */
  | "suspends"
  | "runsPython"
  /** Its first argument may be source, which it compiles and then runs. */
  | "evaluates"
  | "loadsExtension"
  /** It could show that we use `sys.monitoring`. */
  | "monitors";

export interface Callee {
  readonly role: Role;
  readonly isBracketed: boolean;
  /** Whether it is timed however quick it has been. */
  readonly isAlwaysTimed: boolean;
  /** Whether it is wrapped only during a patrol (see src/runtimes/python/vigilance.h). */
  readonly isPatrolled: boolean;
  nameFor(self: number): string | undefined;
}

const ROLES: readonly (readonly [RegExp, Role])[] = [
  [/\.run_sync$/, "suspends"],
  [/^builtins\.(exec|eval)$/, "evaluates"],
  [/^builtins\.(__import__|__build_class__)$|\.Context\.run$/, "runsPython"],
  [/^_imp\.exec_(builtin|dynamic)$/, "loadsExtension"],
  [/^sys\.monitoring\./, "monitors"],
];
const ALWAYS_TIMED: readonly Role[] = ["suspends", "loadsExtension", "monitors"];
const COMPILE = "builtins.compile";

const RAW_DOMAIN = 0;
/** After the context, a PyMemAllocatorEx has malloc, calloc and realloc. */
const ALLOCATOR_FACTORS = [[1], [1, 2], [2]];

const ORDINARY = {
  role: "native",
  isBracketed: false,
  isAlwaysTimed: false,
  isPatrolled: false,
} as const;

export function bracketedCallee(name: string): Callee {
  return { ...ORDINARY, isBracketed: true, nameFor: () => name };
}

function javaScriptCallee(nameFor: (self: number) => string): Callee {
  return { ...ORDINARY, role: "javaScript", nameFor };
}

export class TimedCall implements OpenCall {
  startedAt = 0;

  constructor(
    readonly functions: Functions,
    readonly callee: Callee,
    readonly self: number,
    readonly cell: number,
    readonly caller: number,
    /** The control of that name, as it was before. */
    readonly mayBeOutside: boolean,
  ) {}

  get runsPython(): boolean {
    return this.callee.role === "runsPython" || this.callee.role === "evaluates";
  }

  describe(): Frame | undefined {
    const name = this.callee.nameFor(this.self);
    if (name === undefined) {
      return undefined;
    }
    return this.callee.isBracketed ? this.functions.bracketed(name) : this.functions.native(name);
  }
}

export class Callees {
  /** By the id that a wrapper tells. */
  readonly byId: Callee[] = [];
  readonly #python: Interpreter;
  readonly #wrappers: Wrappers;
  readonly #finder: NativeFinder;
  /** By slot, and then by `self`. */
  readonly #names = new Map<number, Map<number, string | undefined>>();
  #searchedModules = 0;

  constructor(python: Interpreter, { calls }: Layout, wrappers: Wrappers) {
    const { c } = python;
    this.#python = python;
    this.#wrappers = wrappers;
    this.#finder = new NativeFinder(python);

    c._PyMem_GetAllocator(RAW_DOMAIN, python.scratch);
    const unnamed = bracketedCallee("");
    const names = new JavaScriptNames(python);
    const ofProxy = javaScriptCallee((self) => names.ofProxy(self));
    const ofMethod = javaScriptCallee((self) => names.ofMethod(self));
    const essentials: Wanted[] = [
      [calls.python, { kind: "python" }, unnamed],
      [calls.javaScript, { kind: "javaScript" }, ofProxy],
      [calls.javaScriptMethod, { kind: "javaScript" }, ofMethod],
      ...ALLOCATOR_FACTORS.map((factors, index): Wanted => {
        const slot = python.word(python.scratch, 1 + index);
        return [slot, { kind: "allocator", factors }, { ...unnamed, isPatrolled: true }];
      }),
    ];
    this.#wrap(essentials);
    assume(
      essentials.every(([slot]) => wrappers.has(slot)),
      "its calls cannot be wrapped",
    );
    this.findMore();
    assume(
      this.byId.some((callee) => callee.role === "evaluates"),
      "its C functions cannot be found",
    );
  }

  /** Quick, unless something has been imported since the last search. */
  findImported(): void {
    if (this.#countModules() !== this.#searchedModules) {
      this.findMore();
    }
  }

  /** Wraps the C functions of the modules and types that are new. */
  findMore(): void {
    this.#searchedModules = this.#countModules();
    const wanted: Wanted[] = [];
    for (const native of this.#finder.find()) {
      const { slot, self, name, convention, returnsNothing } = native;
      if (!this.#names.has(slot)) {
        const shape: Shape = native.resumesPython
          ? { kind: "python" }
          : { kind: "native", convention, returnsNothing, isUnnamed: name === undefined };
        wanted.push([slot, shape, this.#calleeFor(native)]);
      }
      const names = this.#names.get(slot);
      if (self !== undefined && !names?.has(self)) {
        names?.set(self, name);
      }
    }
    this.#wrap(wanted);
  }

  #countModules(): number {
    return this.#python.word(this.#python.c._PyImport_GetModuleDict(), OBJECT.size);
  }

  #calleeFor({ slot, name, isBusy = false }: Native): Callee {
    const names = new Map<number, string | undefined>();
    this.#names.set(slot, names);
    if (name === COMPILE) {
      return bracketedCallee("[compile]");
    }
    const role = ROLES.find(([pattern]) => pattern.test(name ?? ""))?.[1] ?? "native";
    const isAlwaysTimed = ALWAYS_TIMED.includes(role);
    const nameFor = (self: number): string | undefined => names.get(self) ?? name;
    return { ...ORDINARY, role, isAlwaysTimed, isPatrolled: isBusy, nameFor };
  }

  #wrap(wanted: readonly Wanted[]): void {
    const targets = wanted.map(([slot, shape, callee]): Target => {
      this.#names.set(slot, this.#names.get(slot) ?? new Map<number, string>());
      const { isAlwaysTimed, isPatrolled } = callee;
      return { id: this.byId.push(callee) - 1, slot, shape, isAlwaysTimed, isPatrolled };
    });
    this.#wrappers.add(targets);
  }
}

type Wanted = readonly [slot: number, shape: Shape, callee: Callee];
