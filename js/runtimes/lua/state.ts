import { checkOptional, checkOptionNames } from "../../base/options.js";
import type { Build } from "../../record/module/emscripten.js";
import { ModuleProfiler } from "../../record/profiler.js";
import {
  checkModule,
  checkName,
  finishLoading,
  type Guest,
  isSource,
  loadGuest,
} from "../shared/guest.js";
import type { RunOptions } from "../shared/types.js";
import { Bridge } from "./bridge.js";
import { LuaError } from "./errors.js";
import { Kind, type LuaModule } from "./exports.js";
import { configureJit } from "./jit.js";
import { libraryFlags } from "./libraries.js";
import { parsePgoProfile } from "./pgo/format.js";
import { Guide, type PgoFunctionStatus } from "./pgo/guide.js";
import { startInstrumenting } from "./pgo/instrumenting.js";
import type { PgoProfile } from "./pgo/profile.js";
import { Tasks } from "./tasks.js";
import type { Lua, LuaModuleSource, LuaOptions, LuaSource } from "./types.js";

/** Lua shows a name as it is only if it has one of these prefixes. */
function chunkName(name: string): string {
  return /^[@=]/.test(name) ? name : `@${name}`;
}

function readPgoProfile(file: unknown): PgoProfile {
  if (!isSource(file)) {
    throw new TypeError(`pgo must be a profile's text or bytes, not ${typeof file}`);
  }
  return parsePgoProfile(typeof file === "string" ? file : new TextDecoder().decode(file));
}

class LuaState implements Lua {
  readonly profiler: ModuleProfiler;
  readonly #bridge: Bridge;
  readonly #tasks: Tasks;
  readonly #guest: Guest<LuaModule>;
  readonly #guide: Guide | undefined;

  constructor(guest: Guest<LuaModule>, libraries: number, guide: Guide | undefined) {
    this.#guide = guide;
    this.#bridge = new Bridge(guest, libraries);
    this.#tasks = new Tasks(this.#bridge, guest.status, guest.limits);
    this.#guest = guest;
    this.profiler = guest.profiler;
    guest.status.lifeline.onDeath(() => {
      guest.module._spl_host_flush_output();
      guest.finishOutput();
      this.#tasks.abandonAll();
    });
  }

  run(source: LuaSource, options: RunOptions = {}): unknown {
    checkOptionNames(options, ["name"]);
    return this.#bridge.use(() => {
      this.#pushChunk(source, options.name);
      return this.#bridge.callPushed([]);
    });
  }

  runAll(source: LuaSource, options: RunOptions = {}): unknown[] {
    checkOptionNames(options, ["name"]);
    return this.#bridge.use(() => {
      this.#pushChunk(source, options.name);
      return this.#bridge.callPushedForAll([]);
    });
  }

  call(callee: unknown, ...args: unknown[]): unknown {
    return this.#bridge.use(() => {
      this.#pushCallee(callee);
      return this.#bridge.callPushed(args);
    });
  }

  callAll(callee: unknown, ...args: unknown[]): unknown[] {
    return this.#bridge.use(() => {
      this.#pushCallee(callee);
      return this.#bridge.callPushedForAll(args);
    });
  }

  async runAsync(source: LuaSource, options: RunOptions = {}): Promise<unknown> {
    checkOptionNames(options, ["name"]);
    return this.#tasks.run(() => this.#pushChunk(source, options.name), []);
  }

  callAsync(callee: unknown, ...args: unknown[]): Promise<unknown> {
    return this.#tasks.run(() => this.#pushCallee(callee), args);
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
    checkModule(name, source);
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

  release(value: unknown): void {
    if (this.#guest.status.isOpen) {
      this.#bridge.use(() => this.#bridge.references.release(value as object));
    }
  }

  memoryUsage(): number {
    this.#guest.status.checkOpen();
    return this.#bridge.heapSize;
  }

  pgoStatus(): PgoFunctionStatus[] {
    return this.#guide?.status() ?? [];
  }

  close(): void {
    this.#bridge.close();
    this.#tasks.abandonAll();
    this.#guest.finishOutput();
    ModuleProfiler.stopAll(this.profiler);
  }

  #pushCallee(callee: unknown): void {
    if (typeof callee === "function" && this.#bridge.references.push(callee)) {
      return;
    }
    const name = checkName(callee);
    this.#pushGlobal(name);
    if (this.#bridge.stack.kindAt(-1) === Kind.Nil) {
      throw new LuaError(`attempt to call a nil value (global '${name}')`);
    }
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
  checkOptional("branchRecords", options.branchRecords, "boolean");
  const libraries = libraryFlags(options.libraries ?? (options.limits ? "safe" : "all"));
  const pgoProfile = options.pgo === undefined ? undefined : readPgoProfile(options.pgo);
  const guest = await loadGuest<LuaModule>("Lua", build, options, settings);
  configureJit(guest.module, options);
  if (options.branchRecords) {
    startInstrumenting(guest.module, { branches: true });
    ModuleProfiler.keepDebugInfo(guest.profiler);
  }

  const lua = new LuaState(guest, libraries, pgoProfile && new Guide(guest.module, pgoProfile));
  return finishLoading(lua, options);
}
