import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { UserError } from "../../base/node/errors.js";
import { doChore, sleep } from "../shared/blocking-files.js";
import type { LoadProgram } from "../shared/command.js";
import { installAppModule } from "./app-module.js";
import { runOwnCode, UnknownBuild } from "./cpython/interpreter.js";
import { Keyboard } from "./node/keyboard.js";
import { LAUNCHER } from "./node/launcher.js";
import {
  type NodePyodide,
  pythonEnvironment,
  pythonPathOf,
  readUnchanged,
  shareFiles,
  shareStreams,
} from "./node/system.js";
import { attach, type Attachment, NO_ALLOCATIONS } from "./profiler.js";

interface PyodidePackage {
  readonly loadPyodide: (options: object) => Promise<NodePyodide>;
}

/** Python's own, for output that it could not write as it shut down. */
const UNFLUSHED_EXIT_CODE = 120;
/** How soon a script that waits is told of Ctrl-C. */
const SIGNAL_CHECK_MS = 10;
/** Enough for our last words to get out, if what the script has left would keep us from exiting. */
const LINGER_MS = 200;

interface AwaitingScript {
  check_signals(check: () => void): void;
  release_data(): void;
}

/** What launcher.ts gives. */
interface Launcher {
  main(onEnd: (exitCode: number) => void): number | AwaitingScript;
  flush_output(): void;
}

/** The project's own comes first: that of the script, and then that of the current folder. */
function findPyodide(script: string): string {
  for (const user of [resolve(script), resolve("package.json"), import.meta.url]) {
    try {
      return createRequire(user).resolve("pyodide/pyodide.mjs");
    } catch {
      // The next place may have it.
    }
  }
  throw new UserError("Python runs in Pyodide, which this project lacks: npm install pyodide");
}

async function loadPyodideFor(script: string): Promise<NodePyodide> {
  const path = findPyodide(script);
  const { loadPyodide } = (await import(pathToFileURL(path).href)) as PyodidePackage;
  const pyodide = await loadPyodide({ indexURL: dirname(path), env: pythonEnvironment() });
  shareFiles(pyodide);
  return pyodide;
}

/** Files below the current folder are named as the user would name them. */
async function attachForCommand(pyodide: NodePyodide): Promise<Attachment> {
  const folder = `${pythonPathOf(".")}/`;
  const name = (path: string): string =>
    path.startsWith(folder) ? path.slice(folder.length) : path;
  try {
    return await attach(pyodide, { files: { name, read: readUnchanged } });
  } catch (error) {
    throw error instanceof UnknownBuild ? new UserError(error.message) : error;
  }
}

function named<Call extends (seconds: number) => number>(name: string, call: Call): Call {
  return Object.defineProperty(call, "name", { value: name });
}

/** `os._exit` ends Pyodide with an exception. */
function statusOfExit(error: unknown): number {
  const { name, status } = error as { name?: string; status?: number };
  if (name !== "Exit" || status === undefined) {
    throw error;
  }
  return status;
}

/** A signal ends the wait, and its handler runs. Returns the seconds that are left. */
function wait(seconds: number, pyodide: NodePyodide, keyboard: Keyboard): number {
  const end = performance.now() + 1000 * seconds;
  while (!keyboard.isPressed && performance.now() < end) {
    sleep(Math.min(end - performance.now(), SIGNAL_CHECK_MS));
  }
  pyodide.checkInterrupt();
  return (end - performance.now()) / 1000;
}

export const loadProgram: LoadProgram = async (script, args, options) => {
  if (options.allocations ?? options.allocationInterval !== undefined) {
    throw new UserError(NO_ALLOCATIONS);
  }
  const [pyodide, keyboard] = await Promise.all([loadPyodideFor(script), Keyboard.open()]);
  pyodide.setInterruptBuffer(keyboard.buffer);
  shareStreams(pyodide, () => keyboard.isPressed);
  const attachment = options.build === "python-perf" ? await attachForCommand(pyodide) : undefined;
  if (attachment === undefined) {
    installAppModule(pyodide);
  }
  const launch = runOwnCode(pyodide, LAUNCHER, {
    arguments: [script, ...args],
    path: pythonPathOf(script),
    block: named("time.sleep", (seconds) => wait(seconds, pyodide, keyboard)),
    idle: (seconds: number) => {
      attachment?.adapter.beginIdle();
      return wait(seconds, pyodide, keyboard);
    },
  }) as Launcher;

  let isShutDown = false;
  /** This is what closes the files and archives that the script has left open. */
  const shutDown = (exitCode: number): number => {
    attachment?.adapter.beginShutdown();
    keyboard.close();
    isShutDown = true;
    return pyodide._module._Py_FinalizeEx() === 0 ? exitCode : UNFLUSHED_EXIT_CODE;
  };

  let onEnd: (exitCode: number) => void;
  const ending = new Promise<number>((resolve) => (onEnd = resolve));
  const awaitEnd = async (running: AwaitingScript): Promise<number> => {
    const check = (): void => pyodide.checkInterrupt();
    const timer = setInterval(() => {
      doChore();
      if (keyboard.isPressed) {
        running.check_signals(check);
      }
    }, SIGNAL_CHECK_MS);
    const crash = new Promise<never>((_, reject) => process.once("uncaughtException", reject));
    try {
      const exitCode = await Promise.race([ending, crash]);
      // Not now, since timers that the script has left may still call Python.
      process.once("exit", () => {
        running.release_data();
        process.exitCode = shutDown(Number(process.exitCode));
      });
      return exitCode;
    } catch (error) {
      return statusOfExit(error);
    } finally {
      clearInterval(timer);
      setTimeout(() => process.exit(), LINGER_MS).unref();
    }
  };

  const main = (): number | Promise<number> => {
    keyboard.listen();
    try {
      const outcome = launch.main(onEnd);
      return typeof outcome === "number" ? shutDown(outcome) : awaitEnd(outcome);
    } catch (error) {
      return statusOfExit(error);
    }
  };

  return {
    name: "python",
    module: attachment?.core ?? {},
    hasTimers: true,
    main,
    flush: () => (isShutDown ? undefined : launch.flush_output()),
  };
};
