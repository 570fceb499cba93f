// The ways to run a program that the oracle can watch.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { tagFunctionNames } from "../../js/listeners/module-names.js";
import type { JitOptions } from "../../js/runtimes/lua/jit.js";
import type { HostedProgram } from "../../js/runtimes/shared/command.js";
import { importBuilt } from "../cost/built.js";
import { luaWorkloads, type Program, quickJSPrograms } from "../cost/programs.js";
import { luaNaming, type Naming, QUICKJS_NAMING } from "./rows.js";

export interface LoadedProgram {
  readonly module: object;
  /** Returns how to name its functions. */
  readonly run: () => Naming;
}

export interface Engine {
  readonly name: string;
  readonly runtime: "lua" | "quickjs";
  /** The end of the path of a source that knows the runtime's private types. */
  readonly source: string;
  /** The most that a function may be off with a fine clock, in points. */
  readonly bound: number;
  readonly programs: () => Program[];
  readonly load: (script: string, seconds: number, build?: string) => Promise<LoadedProgram>;
}

/** From dist, where a command finds its module. */
async function loadCommand(
  runtime: string,
  driver: string,
  args: string[],
  options: JitOptions & { build: string },
): Promise<HostedProgram> {
  const { loadProgram } = await importBuilt<{
    loadProgram: (script: string, args: string[], options: object) => Promise<HostedProgram>;
  }>(`runtimes/${runtime}/command.js`);
  return loadProgram(new URL(driver, import.meta.url).pathname, args, options);
}

function runOnce({ main }: HostedProgram, script: string): void {
  if (main() !== 0) {
    throw new Error(`${script} has failed`);
  }
}

function lua(name: string, bound: number, options: JitOptions): Engine {
  async function load(
    script: string,
    seconds: number,
    build = "lua-command-perf",
  ): Promise<LoadedProgram> {
    const folder = mkdtempSync(join(tmpdir(), "oracle-"));
    const list = join(folder, "builtins");
    const args = [list, String(seconds), script];
    const program = await loadCommand("lua", "driver.lua", args, { ...options, build });
    const codeListener = {
      compile: (bytes: Uint8Array) => new WebAssembly.Module(tagFunctionNames(bytes).bytes),
      onReported: () => undefined,
    };
    return {
      module: Object.assign(program.module, { codeListener }),
      run() {
        try {
          runOnce(program, script);
          return luaNaming(readFileSync(list, "utf8"));
        } finally {
          rmSync(folder, { recursive: true });
        }
      },
    };
  }
  return { name, runtime: "lua", source: "/lstate.c", bound, programs: luaWorkloads, load };
}

const quickJS: Engine = {
  name: "quickjs",
  runtime: "quickjs",
  source: "/quickjs/engine.c",
  bound: 2,
  programs: () => quickJSPrograms().filter(({ kind }) => kind === "workloads"),
  async load(script, seconds, build = "quickjs-command-perf") {
    const program = await loadCommand("quickjs", "driver.js", [script], { build });
    return {
      module: program.module,
      run() {
        // A module runs only once in each runtime.
        const end = performance.now() + seconds * 1000;
        do {
          runOnce(program, script);
        } while (performance.now() < end);
        return QUICKJS_NAMING;
      },
    };
  },
};

export const ENGINES: readonly Engine[] = [
  lua("interpreter", 2, { jit: false }),
  lua("eager", 2.5, { jitThreshold: 0 }),
  lua("compiled", 2.5, {}),
  quickJS,
];
