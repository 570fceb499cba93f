import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type Build, type EmscriptenModule, instantiate } from "../../record/module/emscripten.js";
import { type FileSystemModule, makeFilesBlocking } from "./blocking-files.js";
import { CliError } from "../../base/node/errors.js";

export interface CommandModule extends EmscriptenModule, FileSystemModule {}

/** Loads a language's command, which works on this process's files and streams. */
export async function loadCommandModule<Module extends CommandModule>(
  name: string,
  flavour: "plain" | "perf" | "training",
  settings: Record<string, unknown> = {},
): Promise<Module> {
  const path = `../../wasm/${name}-command${flavour === "plain" ? "" : `-${flavour}`}`;
  const wasmUrl = new URL(`${path}.wasm`, import.meta.url);
  // `npm start` builds only the module that it needs.
  if (!existsSync(wasmUrl)) {
    throw new CliError(`${fileURLToPath(wasmUrl)} has not been built: run "npm run build"`);
  }
  const glue = (await import(`${path}.mjs`)) as { default: Build["factory"] };
  const module = await instantiate<Module>({ factory: glue.default, wasmUrl }, settings);
  makeFilesBlocking(module);
  return module;
}
