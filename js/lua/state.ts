import { type Build, instantiate } from "../host/emscripten.js";
import { Lifeline } from "../host/lifeline.js";
import { checkOptionNames } from "../profiler/options.js";
import { ModuleProfiler } from "../profiler/profiler.js";
import { Bridge } from "./bridge.js";
import { LuaError } from "./errors.js";
import { Kind, type LuaModule } from "./exports.js";
import { configureJit } from "./jit.js";
import type { Lua, LuaModuleSource, LuaOptions, LuaSource, RunOptions } from "./types.js";

function isSource(value: unknown): value is LuaSource {
  return typeof value === "string" || value instanceof Uint8Array;
}

function isModule(value: unknown): value is LuaModuleSource {
  return value !== null && ["string", "object", "function"].includes(typeof value);
}

function checkName(name: unknown): string {
  if (typeof name !== "string") {
    throw new TypeError(`a name must be a string, not ${typeof name}`);
  }
  return name;
}

/** Lua shows a name as it is only if it has one of these prefixes. */
function chunkName(name: string): string {
  return /^[@=]/.test(name) ? name : `@${name}`;
}

class LuaState implements Lua {
  readonly profiler: ModuleProfiler;
  readonly #bridge: Bridge;

  constructor(module: LuaModule, lifeline: Lifeline) {
    this.#bridge = new Bridge(module, lifeline);
    this.profiler = new ModuleProfiler({
      module,
      lifeline,
      name: "lua",
      perfHint: "createLua({ perf: true })",
      checkOpen: () => {
        this.#bridge.checkOpen();
      },
    });
    lifeline.onDeath(() => {
      module._spl_host_flush_output();
    });
  }

  run(source: LuaSource, options: RunOptions = {}): unknown {
    checkOptionNames(options, ["name"]);
    return this.#bridge.use(() => {
      this.#pushChunk(source, options.name);
      return this.#bridge.callPushed([]);
    });
  }

  call(name: string, ...args: unknown[]): unknown {
    return this.#bridge.use(() => {
      this.#pushGlobal(name);
      if (this.#bridge.stack.kindAt(-1) === Kind.Nil) {
        throw new LuaError(`attempt to call a nil value (global '${name}')`);
      }
      return this.#bridge.callPushed(args);
    });
  }

  getGlobal(name: string): unknown {
    return this.#bridge.use(() => {
      this.#pushGlobal(name);
      return this.#bridge.toJs.value(this.#bridge.stack.top);
    });
  }

  setGlobal(name: string, value: unknown): void {
    this.#bridge.use(() => {
      this.#bridge.stack.pushString(checkName(name));
      this.#bridge.toLua.push(value, name);
      this.#bridge.run((module, thread) => module._spl_host_set_global(thread));
    });
  }

  addModule(name: string, source: LuaModuleSource): void {
    if (!isModule(source)) {
      throw new TypeError(`module ${name} must be source, an object or a function`);
    }
    this.#bridge.use(() => {
      this.#bridge.stack.pushString(checkName(name));
      if (isSource(source)) {
        this.#pushChunk(source, `${name.replaceAll(".", "/")}.lua`);
      } else {
        this.#bridge.toLua.push(source, name);
      }
      this.#bridge.run((module, thread) => module._spl_host_preload(thread, isSource(source)));
    });
  }

  close(): void {
    this.#bridge.close();
    ModuleProfiler.stopAll(this.profiler);
  }

  #pushGlobal(name: string): void {
    this.#bridge.stack.pushString(checkName(name));
    this.#bridge.run((module, thread) => module._spl_host_get_global(thread));
  }

  #pushChunk(source: unknown, name: string | undefined): void {
    if (!isSource(source)) {
      throw new TypeError(`Lua source must be a string or a Uint8Array, not ${typeof source}`);
    }
    this.#bridge.toLua.push(source);
    this.#bridge.toLua.push(name === undefined ? undefined : chunkName(checkName(name)));
    this.#bridge.run((module, thread) => module._spl_host_load(thread));
  }
}

/** `settings` are passed on to the Emscripten module. */
export async function openLua(
  build: Build,
  options: LuaOptions,
  settings: Record<string, unknown> = {},
): Promise<Lua> {
  const lifeline = new Lifeline();
  const lineWriter = (print: LuaOptions["print"], fallback: "log" | "error") => (line: string) => {
    try {
      lifeline.callOut(() => {
        (print ?? console[fallback])(line);
      });
    } catch (error) {
      // Emscripten would swallow this, and then repeat the line in front of the next.
      console.warn("samplepoint: a print callback threw, so its line is lost:", error);
    }
  };
  const module = await instantiate<LuaModule>(build, {
    print: lineWriter(options.print, "log"),
    printErr: lineWriter(options.printError, "error"),
    stdin: () => null, // in place of Emscripten's prompt dialog
    ...settings,
  });

  configureJit(module, options);

  const lua = new LuaState(module, lifeline);
  for (const [name, source] of Object.entries(options.modules ?? {})) {
    lua.addModule(name, source);
  }
  return lua;
}
