import { type Build, type EmscriptenModule, instantiate } from "../host/emscripten.js";
import { type FileSystemModule, makeFilesBlocking } from "./blocking-files.js";

export interface CommandModule extends EmscriptenModule, FileSystemModule {}

/** Loads a language's command, which works on this process's files and streams. */
export async function loadCommandModule<Module extends CommandModule>(
  name: string,
  flavour: "plain" | "perf" | "training",
  settings: Record<string, unknown> = {},
): Promise<Module> {
  const path = `../wasm/${name}-command${flavour === "plain" ? "" : `-${flavour}`}`;
  const glue = (await import(`${path}.mjs`)) as { default: Build["factory"] };
  const wasmUrl = new URL(`${path}.wasm`, import.meta.url);
  const module = await instantiate<Module>({ factory: glue.default, wasmUrl }, settings);
  makeFilesBlocking(module);
  return module;
}
