import { isatty } from "node:tty";
import { createContext, Script } from "node:vm";
import { type Build, type EmscriptenModule, exitCodeOf, instantiate } from "../host/emscripten.js";
import { Lifeline } from "../host/lifeline.js";
import { allocateStrings } from "../host/memory.js";
import type { JitModule } from "../lua/jit.js";
import { BrokenPipe, type FileSystemModule, makeFilesBlocking } from "./blocking-files.js";
import { ExitCode } from "./exit-codes.js";

const STDOUT = 1;

/** What src/lua/host/command.c exports. */
interface CommandModule extends EmscriptenModule, FileSystemModule, JitModule {
  _spl_command_run(argc: number, argv: number, environment: number, isTerminal: boolean): number;
  _spl_command_flush(): void;
}

async function commandBuild(hasProfiler: boolean): Promise<Build> {
  const name = hasProfiler ? "lua-command-perf" : "lua-command";
  const glue = (await import(`../wasm/${name}.mjs`)) as { default: Build["factory"] };
  return { factory: glue.default, wasmUrl: new URL(`../wasm/${name}.wasm`, import.meta.url) };
}

// Made ahead of time, as it takes milliseconds that a profile would show as idle.
const context = createContext();

/** No signal handler can run during a wasm loop, but node:vm can end one from another thread. */
function interruptibly(work: () => number): number {
  context.work = work;
  return new Script("work()").runInContext(context, { breakOnSigint: true }) as number;
}

function exitCodeAfter(error: unknown): number {
  if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_INTERRUPTED") {
    console.error("samplepoint: interrupted");
    return ExitCode.interrupted;
  }
  if (error instanceof BrokenPipe) {
    return ExitCode.brokenPipe;
  }
  const exitCode = exitCodeOf(error);
  if (exitCode === undefined) {
    console.error(`samplepoint: the WebAssembly module crashed: ${String(error)}`);
  }
  return exitCode ?? ExitCode.scriptFailed;
}

/** The `lua` command in WebAssembly, on this process's files, environment and streams. */
export class LuaCommand {
  readonly module: CommandModule;
  readonly lifeline = new Lifeline();

  private constructor(module: CommandModule) {
    this.module = module;
    makeFilesBlocking(module);
  }

  static async load(hasProfiler: boolean): Promise<LuaCommand> {
    return new LuaCommand(await instantiate(await commandBuild(hasProfiler), {}));
  }

  /** Returns the exit code, however the script ends. */
  run(script: string, args: readonly string[]): number {
    const module = this.module;
    const looksLikeOption = script.startsWith("-") && script !== "-";
    const words = ["lua", looksLikeOption ? `./${script}` : script, ...args];
    const variables = Object.entries(process.env).map(([name, value]) => `${name}=${value ?? ""}`);
    const argv = allocateStrings(module, words);
    const environment = allocateStrings(module, variables);

    try {
      return this.lifeline.enter(() =>
        interruptibly(() =>
          module._spl_command_run(words.length, argv, environment, isatty(STDOUT)),
        ),
      );
    } catch (error) {
      this.#flushOutput(); // ahead of our own message
      return exitCodeAfter(error);
    } finally {
      this.#flushOutput();
    }
  }

  #flushOutput(): void {
    try {
      this.module._spl_command_flush();
    } catch {
      // The pipe is closed or the module is too broken, and the trace matters more.
    }
  }
}
