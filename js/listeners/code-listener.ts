import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { scriptFrameName } from "../base/frame-names.js";
import { getOrInsert } from "../base/maps.js";
import { printable } from "../base/text.js";
import type { CoreSessions, CoreSession } from "../record/sessions/core-sessions.js";
import {
  CompilationLog,
  type CompiledFunction,
  EventReader,
  JITERPRETER_PROVIDER,
} from "../trace/index.js";
import type { Addon } from "./addon.js";
import { tagFunctionNames } from "./module-names.js";

/** A module with a jiterpreter. src/runtimes/lua/jit/base/engine.js looks for this. */
export interface ListenedModule {
  codeListener?: Pick<CodeListener, "compile" | "onReported">;
}

function idOf(moduleName: string): number {
  return Number(moduleName.slice("lua-".length));
}

/** Tells the addon of each generated function, before it runs and so before V8 compiles it. */
export class CodeListener {
  readonly #addon: Addon;
  readonly #onFailure: (error: unknown) => void;
  readonly #session: CoreSession | undefined;
  readonly #filesByChunk = new Map<string, string>();
  readonly #reader = new EventReader((event) => this.#log.add(event));
  #log = new CompilationLog({ keepsSites: true });
  #isActive = true;

  /** In the plain build there is no debug info, and the tools get names alone. */
  constructor(
    addon: Addon,
    sessions: CoreSessions | undefined,
    onFailure: (error: unknown) => void,
  ) {
    this.#addon = addon;
    this.#onFailure = onFailure;
    this.#session = sessions?.start({ onlyProvider: JITERPRETER_PROVIDER }, "", (bytes) => {
      this.#guarded(() => this.#reader.push(bytes.slice()));
      return true;
    });
  }

  compile(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
    const tagged = this.#guarded(() => tagFunctionNames(bytes));
    const module = new WebAssembly.Module(tagged?.bytes ?? bytes);
    if (tagged !== undefined) {
      this.#addon.listenFor(idOf(tagged.name), module);
    }
    return module;
  }

  /** The session has been given the debug info of a module's functions. */
  onReported(): void {
    this.#guarded(() => {
      this.#session?.flush();
      this.#log.compiled.forEach((code) => this.#describe(code));
      this.#log = new CompilationLog({ keepsSites: true });
    });
  }

  stop(): void {
    this.#isActive = false; // after Ctrl-C, the session may repeat bytes
    this.#session?.stop();
  }

  /** We run inside the jiterpreter, which no exception may reach. */
  #guarded<Result>(work: () => Result): Result | undefined {
    try {
      return this.#isActive ? work() : undefined;
    } catch (error) {
      this.#isActive = false;
      this.#onFailure(error);
      return undefined;
    }
  }

  #describe(code: CompiledFunction): void {
    const inlinees = [...this.#log.inlineesOf(code.codeId).values()];
    const nodes = [{ ...code, node: 0, parent: 0, callLine: 0 }, ...inlinees];
    const frameOf = new Map(nodes.map(({ node }, index) => [node, index]));
    const frames = nodes.flatMap(({ definedLine, parent, callLine }) => [
      definedLine,
      frameOf.get(parent) ?? 0,
      callLine,
    ]);
    const sites: number[] = [];
    for (const { wasmOffset, node, line } of this.#log.sitesOf(code.codeId)) {
      sites.push(wasmOffset, frameOf.get(node) ?? 0, line);
    }
    this.#addon.describe(
      idOf(code.moduleName),
      code.functionIndex,
      printable(scriptFrameName(code.name, code.chunk, code.definedLine)),
      nodes.flatMap(({ name, chunk }) => [printable(name), this.#fileOf(chunk)]),
      new Uint32Array(frames),
      new Uint32Array(sites),
    );
  }

  /** A whole path lets the tools show the source, whatever folder they run in. */
  #fileOf(chunk: string): string {
    return getOrInsert(this.#filesByChunk, chunk, () =>
      printable(existsSync(chunk) ? resolve(chunk) : chunk || "?"),
    );
  }
}
