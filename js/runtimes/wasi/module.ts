import { readFile } from "node:fs/promises";
import { CliError, describeSystemError } from "../../base/node/errors.js";
import { WASI_PREVIEW_1 } from "./imports.js";

const MAGIC = "\0asm";

/** Why `module` is no WASI command, if it is not. */
function findFault(module: WebAssembly.Module): string | undefined {
  const foreign = WebAssembly.Module.imports(module).find(
    (wanted) => wanted.module !== WASI_PREVIEW_1,
  );
  if (foreign !== undefined) {
    return (
      `it imports ${foreign.module}.${foreign.name}, which is not part of WASI preview 1; ` +
      "profile an Emscripten module with attach()"
    );
  }
  const exported = WebAssembly.Module.exports(module).map(({ name }) => name);
  const missing = ["_start", "memory"].find((name) => !exported.includes(name));
  return missing && `it exports no ${missing}, so it is not a WASI command`;
}

async function compile(path: string): Promise<WebAssembly.Module> {
  const bytes = await readFile(path);
  if (bytes.toString("latin1", 0, MAGIC.length) !== MAGIC) {
    throw new Error("it is not a WebAssembly module");
  }
  const module = await WebAssembly.compile(bytes);
  const fault = findFault(module);
  if (fault !== undefined) {
    throw new Error(fault);
  }
  return module;
}

function explained<Result>(path: string, loading: Promise<Result>): Promise<Result> {
  return loading.catch((error: unknown) => {
    throw new CliError(`cannot run ${path}: ${describeSystemError(error)}`);
  });
}

/** Throws a CliError unless the file is a WASI command. */
export function compileWasiCommand(path: string): Promise<WebAssembly.Module> {
  return explained(path, compile(path));
}

export function instantiateWasiCommand(
  path: string,
  module: WebAssembly.Module,
  imports: WebAssembly.Imports,
): Promise<WebAssembly.Instance> {
  return explained(path, WebAssembly.instantiate(module, imports));
}
