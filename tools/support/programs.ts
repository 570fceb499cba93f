import { spawn } from "node:child_process";
import { basename, delimiter } from "node:path";
import { createInterface } from "node:readline";
import which from "which";
import { SetupError } from "./messages.js";

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Receives each line of stdout and stderr as it is printed. */
  onLine?: (line: string) => void;
}

export interface Outcome {
  succeeded: boolean;
  /** The lines of stdout and stderr, interleaved. */
  lines: string[];
}

/** The path of the first of these programs that is on the PATH. */
export function findProgram(...names: string[]): string | undefined {
  return names.map((name) => which.sync(name, { nothrow: true })).find((path) => path !== null);
}

export function prependToPath(env: NodeJS.ProcessEnv, folder: string): NodeJS.ProcessEnv {
  return { ...env, PATH: env.PATH ? folder + delimiter + env.PATH : folder };
}

export function showLine(line: string): void {
  console.error(line);
}

/** Runs a program whose failure the caller wants to judge. */
export function attempt(
  program: string,
  args: string[],
  options: RunOptions = {},
): Promise<Outcome> {
  const { cwd, env, onLine } = options;
  const child = spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  const lines: string[] = [];
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", (line) => {
      lines.push(line);
      onLine?.(line);
    });
  }

  return new Promise((resolve, reject) => {
    child.on("error", (error: NodeJS.ErrnoException) => {
      const reason = error.code === "ENOENT" ? "is not installed" : `cannot start (${error.code})`;
      reject(new SetupError(`${program} ${reason}`));
    });
    child.on("close", (code) => resolve({ succeeded: code === 0, lines }));
  });
}

/** Runs a program that must succeed, and returns what it printed. */
export async function run(program: string, args: string[], options?: RunOptions): Promise<string> {
  const { succeeded, lines } = await attempt(program, args, options);
  if (!succeeded) {
    throw new SetupError(`${basename(program)} failed: ${mostTellingLine(lines)}`);
  }
  return lines.join("\n");
}

/** The first error is usually the cause, and later ones its consequences. */
function mostTellingLine(lines: string[]): string {
  const firstError = lines.find((line) => /^E: |\b(error|fatal|critical)\b[: ]/i.test(line));
  const lastLine = lines.findLast((line) => line.trim() !== "");
  return (firstError ?? lastLine ?? "it printed nothing").trim();
}
