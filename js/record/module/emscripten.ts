import { Bells } from "./bell.js";
import { addBallast, shareMemory } from "./shared-memory.js";
import { readWasm, shippedWasmUrl } from "./wasm-file.js";

/** What every module of ours exports. */
export interface EmscriptenModule {
  /** Replaced whenever the memory grows, so never keep it across a call into the module. */
  readonly HEAPU8: Uint8Array;
  _malloc(size: number): number;
  _free(pointer: number): void;
}

/** The default export of Emscripten's glue code. */
export type ModuleFactory = (settings: Record<string, unknown>) => Promise<unknown>;

/** One build: its glue code and where its .wasm is. */
export interface Build {
  readonly factory: ModuleFactory;
  readonly wasmUrl: URL | string;
  /** What the .wasm must call itself, if a user may have chosen it. */
  readonly name?: string;
  /** Where the package's own .wasm is, unless a user has said. */
  readonly shippedUrl?: URL | string;
  /** Whether it has the sampler, and a memory that no app expects to be an ArrayBuffer. */
  readonly mayHaveBell?: boolean;
}

/**
 * A build that the package ships. Its glue is imported statically, since a bundler may have to make
 * one file of a Worker, and the path of its .wasm is spelled out, so that bundlers can follow it.
 */
export interface ShippedBuild {
  readonly factory: ModuleFactory;
  wasmUrl(): URL;
}

/** `wasmUrl` is the user's, who may serve the file from elsewhere. */
export async function findBuild<Name extends string>(
  builds: Readonly<Record<Name, ShippedBuild>>,
  name: Name,
  wasmUrl?: URL | string,
): Promise<Build> {
  const build = builds[name];
  if (wasmUrl !== undefined && wasmUrl !== null) {
    return { name, factory: build.factory, wasmUrl };
  }
  const shippedUrl = await shippedWasmUrl(name, build.wasmUrl());
  return { name, factory: build.factory, wasmUrl: shippedUrl, shippedUrl };
}

export function isPerfBuild(name = ""): boolean {
  return name.endsWith("-perf");
}

/** With another build's glue, a module would fail in obscure ways. */
export function checkBuildName(compiled: WebAssembly.Module, expected: string): void {
  // Not the global, which a tool that watches compiling may have wrapped.
  const Module = compiled.constructor as typeof WebAssembly.Module;
  const [section] = Module.customSections(compiled, "samplepoint.build");
  // An optimiser may have stripped the section.
  const found = section === undefined ? expected : new TextDecoder().decode(section);
  if (found !== expected) {
    throw new Error(`it is ${found}.wasm, but these options need ${expected}.wasm`);
  }
}

async function compile(build: Build, isShared: boolean): Promise<WebAssembly.Module> {
  const { wasmUrl: url, name } = build;
  try {
    const wasm = await readWasm(url);
    if (isShared) {
      shareMemory(wasm);
    }
    const compiled = await WebAssembly.compile(wasm);
    if (name !== undefined) {
      checkBuildName(compiled, name);
    }
    return compiled;
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`samplepoint cannot load ${String(url)}: ${reason}`, { cause });
  }
}

/** By URL. A new instance then starts with the code that the engine has optimised for the others. */
const shippedModules = new Map<string, WebAssembly.Module>();

/** A user's file is read each time, since it may change. */
async function compileUnlessKept(build: Build, isShared: boolean): Promise<WebAssembly.Module> {
  if (build.wasmUrl !== build.shippedUrl) {
    return compile(build, isShared);
  }
  const url = String(build.wasmUrl);
  const compiled = shippedModules.get(url) ?? (await compile(build, isShared));
  shippedModules.set(url, compiled);
  return compiled;
}

/** `settings` become properties of the module, where Emscripten and our imports look for them. */
export async function instantiate<Module extends EmscriptenModule>(
  build: Build,
  settings: Record<string, unknown>,
): Promise<Module> {
  const bells = build.mayHaveBell ? await Bells.find() : undefined;
  const compiled = await compileUnlessKept(build, bells !== undefined);
  const module = await build.factory({
    ...settings,
    samplepointStartBell: bells?.start,
    samplepointCountSleeps: bells?.countSleeps,
    instantiateWasm(
      imports: WebAssembly.Imports,
      receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
    ) {
      const instance = new WebAssembly.Instance(compiled, imports);
      if (bells !== undefined) {
        addBallast(instance);
      }
      receive(instance, compiled);
      return instance.exports;
    },
  });
  return module as Module;
}

/** The code that the program passed to `exit`, if that is what `error` is. */
export function exitCodeOf(error: unknown): number | undefined {
  const thrown = error as { name?: unknown; status?: unknown } | null | undefined;
  return thrown?.name === "ExitStatus" && typeof thrown.status === "number"
    ? thrown.status
    : undefined;
}
