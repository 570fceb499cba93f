import { readFileSync } from "node:fs";
import { join } from "node:path";

export interface CompileCommand {
  directory: string;
  file: string;
  command: string;
}

export function readCompileCommands(buildFolder: string): CompileCommand[] {
  const text = readFileSync(join(buildFolder, "compile_commands.json"), "utf8");
  return JSON.parse(text) as CompileCommand[];
}

/** Turns a call of emcc into one that plain clang understands. */
export function withoutEmcc(entry: CompileCommand, sysroot: string): CompileCommand {
  const command = entry.command.replace(/ -s[A-Z_]+(=\S*)?/g, "");
  const target = `--target=wasm32-unknown-emscripten "--sysroot=${sysroot}"`;
  return { ...entry, command: `${command} ${target} -iwithsysroot/include/compat` };
}

/** One command for each of `files` that has any. Earlier entries win. */
export function firstCommandPerFile(entries: CompileCommand[], files: string[]): CompileCommand[] {
  return files.flatMap((file) => entries.find((entry) => entry.file === file) ?? []);
}
