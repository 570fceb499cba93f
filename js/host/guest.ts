import { checkOptional } from "../profiler/options.js";
import { ModuleProfiler } from "../profiler/profiler.js";
import type { Profiler } from "../profiler/types.js";
import { type Build, type EmscriptenModule, instantiate } from "./emscripten.js";
import type { Lifeline } from "./lifeline.js";
import { checkLimits, type Limits } from "./limits.js";
import { GuestStatus } from "./status.js";
import type { GuestOptions } from "./types.js";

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
}

function lineWriter(
  lifeline: Lifeline,
  print: GuestOptions["print"],
  fallback: "log" | "error",
): (line: string) => void {
  return (line) => {
    try {
      lifeline.callOut(() => {
        (print ?? console[fallback])(line);
      });
    } catch (error) {
      // Emscripten would swallow this, and then repeat the line in front of the next.
      console.warn("samplepoint: a print callback threw, so its line is lost:", error);
    }
  };
}

/** `settings` are passed on to the Emscripten module. */
export async function loadGuest<Module extends EmscriptenModule>(
  language: "Lua" | "QuickJS",
  build: Build,
  options: GuestOptions,
  settings: Record<string, unknown>,
): Promise<Guest<Module>> {
  checkOptional("print", options.print, "function");
  checkOptional("printError", options.printError, "function");
  const limits = checkLimits(options.limits);

  const status = new GuestStatus(language);
  const { lifeline } = status;
  const module = await instantiate<Module>(build, {
    print: lineWriter(lifeline, options.print, "log"),
    printErr: lineWriter(lifeline, options.printError, "error"),
    stdin: () => null, // in place of Emscripten's prompt dialog
    ...settings,
  });
  const profiler = new ModuleProfiler({
    module,
    lifeline,
    name: language.toLowerCase(),
    perfHint: `create${language}({ perf: true })`,
    checkOpen: () => {
      status.checkOpen();
    },
  });
  return { module, status, profiler, limits };
}

/** The last step of loading, so that no other can fail and leave a socket open. */
export async function openDiagnosticsIfAsked(
  profiler: Profiler,
  { diagnostics = false }: GuestOptions,
): Promise<void> {
  if (diagnostics !== false) {
    await profiler.openDiagnostics(diagnostics);
  }
}
