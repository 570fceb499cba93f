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
}

/** Where a build's two files are. Both paths are spelled out, so that bundlers can follow them. */
interface BuildFiles {
  importGlue(): Promise<{ default: ModuleFactory }>;
  wasmUrl(): URL;
}

/** `wasmUrl` is the user's, who may serve the file from elsewhere. */
export async function importBuild<Name extends string>(
  builds: Readonly<Record<Name, BuildFiles>>,
  name: Name,
  wasmUrl?: URL | string,
): Promise<Build> {
  const glue = await builds[name].importGlue().catch((cause: { code?: string }) => {
    // `npm start` builds only the module that it needs.
    const message = 'this module of samplepoint has not been built: run "npm run build"';
    throw cause.code === "ERR_MODULE_NOT_FOUND" ? new Error(message, { cause }) : cause;
  });
  return { name, factory: glue.default, wasmUrl: wasmUrl ?? builds[name].wasmUrl() };
}

async function readWasm(url: URL | string): Promise<BufferSource> {
  if (String(url).startsWith("file:")) {
    // Through a variable, so that a bundler for the browser does not try to follow it.
    const specifier = "node:fs/promises";
    const fs = (await import(
      /* @vite-ignore */ /* webpackIgnore: true */ specifier
    )) as typeof import("node:fs/promises");
    return fs.readFile(new URL(url));
  }
  const response = await fetch(url);
  if (!response.ok) {
    throw new Error(`the server answered ${String(response.status)}`);
  }
  return response.arrayBuffer();
}

/** With another build's glue, a module would fail in obscure ways. */
function checkName(compiled: WebAssembly.Module, expected: string): void {
  // Not the global, which a tool that watches compiling may have wrapped.
  const Module = compiled.constructor as typeof WebAssembly.Module;
  const [section] = Module.customSections(compiled, "samplepoint.build");
  // An optimiser may have stripped the section.
  const found = section === undefined ? expected : new TextDecoder().decode(section);
  if (found !== expected) {
    throw new Error(`it is ${found}.wasm, but these options need ${expected}.wasm`);
  }
}

async function compile({ wasmUrl: url, name }: Build): Promise<WebAssembly.Module> {
  try {
    const compiled = await WebAssembly.compile(await readWasm(url));
    if (name !== undefined) {
      checkName(compiled, name);
    }
    return compiled;
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`samplepoint cannot load ${String(url)}: ${reason}`, { cause });
  }
}

/** `settings` become properties of the module, where Emscripten and our imports look for them. */
export async function instantiate<Module extends EmscriptenModule>(
  build: Build,
  settings: Record<string, unknown>,
): Promise<Module> {
  const compiled = await compile(build);
  const module = await build.factory({
    ...settings,
    instantiateWasm(
      imports: WebAssembly.Imports,
      receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
    ) {
      const instance = new WebAssembly.Instance(compiled, imports);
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
