import { checkOptional } from "../../base/options.js";
import {
  type Build,
  type EmscriptenModule,
  instantiate,
  isPerfBuild,
} from "../../record/module/emscripten.js";
import type { Lifeline } from "../../record/module/lifeline.js";
import { ModuleProfiler } from "../../record/profiler.js";
import type { Profiler } from "../../record/sessions/types.js";
import { checkLimits, type Limits } from "./limits.js";
import { Marshal, type MarshalModule } from "./marshal.js";
import { GuestStatus } from "./status.js";
import type { GuestOptions } from "./types.js";

const STDOUT = 1;

export const GUEST_OPTIONS = [
  "perf",
  "diagnostics",
  "limits",
  "modules",
  "print",
  "printError",
  "wasmUrl",
];

/** An instance of a language's module, with what the API of every language needs. */
export interface Guest<Module> {
  readonly module: Module;
  readonly status: GuestStatus;
  readonly profiler: ModuleProfiler;
  readonly limits: Limits;
  readonly marshal: Marshal;
  /** Ends a line of the script's standard error. */
  readonly printError: (line: string) => void;
  /** Prints the last lines, if they have no end. */
  readonly finishOutput: () => void;
}

/** What makes Emscripten's streams ours: see src/hosts/emscripten/output.c. */
function streamSettings(output: LineWriter, errors: LineWriter): Record<string, unknown> {
  return {
    output: (file: number, bytes: Uint8Array) => (file === STDOUT ? output : errors).write(bytes),
    // These serve a script that opens /dev/stdout or /dev/stderr.
    stdout: (byte: number) => output.write(Uint8Array.of(byte)),
    stderr: (byte: number) => errors.write(Uint8Array.of(byte)),
    printErr: (line: string) => errors.endLine(line),
    stdin: () => null, // in place of Emscripten's prompt dialog
  };
}

/** `settings` are passed on to the Emscripten module. */
export async function loadGuest<Module extends EmscriptenModule & MarshalModule>(
  language: string,
  build: Build,
  options: GuestOptions,
  settings: Record<string, unknown>,
  perfHint = `create${language}({ perf: true })`,
): Promise<Guest<Module>> {
  checkOptional("print", options.print, "function");
  checkOptional("printError", options.printError, "function");
  const limits = checkLimits(options.limits);

  const status = new GuestStatus(language);
  const { lifeline } = status;
  const output = new LineWriter(lifeline, (line) => (options.print ?? console.log)(line));
  const errors = new LineWriter(lifeline, (line) => (options.printError ?? console.error)(line));
  const module = await instantiate<Module>(
    { ...build, mayHaveBell: isPerfBuild(build.name) },
    {
      ...streamSettings(output, errors),
      ...settings,
    },
  );
  const profiler = new ModuleProfiler({
    module,
    lifeline,
    name: language.toLowerCase(),
    perfHint,
    checkOpen: () => status.checkOpen(),
  });
  const finishOutput = (): void => {
    output.finish();
    errors.finish();
  };
  const marshal = new Marshal(module, lifeline);
  const printError = (line: string): void => errors.endLine(line);
  return { module, status, profiler, limits, marshal, printError, finishOutput };
}

/** Adds the modules, and opens diagnostics last, so that no failure can leave a socket open. */
export async function finishLoading<Source, State>(
  state: State & { profiler: Profiler; addModule(name: string, source: Source): void },
  { modules, diagnostics = false }: GuestOptions & { modules?: Readonly<Record<string, Source>> },
): Promise<State> {
  Object.entries(modules ?? {}).forEach(([name, source]) => state.addModule(name, source));
  if (diagnostics !== false) {
    await state.profiler.openDiagnostics(diagnostics);
  }
  return state;
}

/** Turns the bytes of one of a script's standard streams into lines. */
class LineWriter {
  readonly #lifeline: Lifeline;
  readonly #print: (line: string) => void;
  readonly #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #unfinished = "";

  constructor(lifeline: Lifeline, print: (line: string) => void) {
    this.#lifeline = lifeline;
    this.#print = print;
  }

  write(bytes: Uint8Array): void {
    const pieces = this.#decoder.decode(bytes, { stream: true }).split("\n");
    const rest = pieces.pop() ?? "";
    for (const piece of pieces) {
      this.endLine(piece);
    }
    this.#unfinished += rest;
  }

  endLine(end: string): void {
    const line = this.#unfinished + end;
    this.#unfinished = "";
    try {
      this.#lifeline.callOut(() => this.#print(line));
    } catch (error) {
      // It must not unwind through the script, which would end the state.
      console.warn("samplepoint: a print callback threw, so its line is lost:", error);
    }
  }

  /** Passes on a last line that has no end. */
  finish(): void {
    this.#unfinished += this.#decoder.decode();
    if (this.#unfinished !== "") {
      this.endLine("");
    }
  }
}

export function isSource(value: unknown): value is string | Uint8Array {
  return typeof value === "string" || value instanceof Uint8Array;
}

export function checkName(name: unknown): string {
  if (typeof name !== "string") {
    throw new TypeError(`a name must be a string, not ${typeof name}`);
  }
  return name;
}

export function checkModule(name: string, module: unknown): void {
  if (module === null || !["string", "object", "function"].includes(typeof module)) {
    throw new TypeError(`module ${name} must be source, an object or a function`);
  }
}
