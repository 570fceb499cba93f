// Runs other programs, and tells the user how it goes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { isatty } from "node:tty";
import which from "which";
import { projectRoot } from "./locations.js";

const SIGNAL_EXIT_BASE = 128;

/** A failure that the user can act on. It is shown as one line, without a stack. */
export class SetupError extends Error {}

/** Progress goes to stderr: stdout belongs to the task, or to `npm pack --json`. */
export function report(message: string): void {
  console.error(`setup: ${message}`);
}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Like Promise.all, but it fails only once all have ended, so that none outlives its lock. */
export async function together<T extends unknown[]>(
  ...stages: { [Index in keyof T]: Promise<T[Index]> }
): Promise<T> {
  await Promise.allSettled(stages);
  return Promise.all(stages) as Promise<T>;
}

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

/** Runs a long stage, whose log is shown only if it fails. */
export async function runStage(
  title: string,
  program: string,
  args: string[],
  options?: RunOptions,
): Promise<void> {
  const { succeeded, lines } = await attempt(program, args, options);
  if (!succeeded) {
    console.error(lines.join("\n"));
    throw new SetupError(`${title} failed; its output is above`);
  }
}

/** The first error is usually the cause, and later ones its consequences. */
function mostTellingLine(lines: string[]): string {
  const firstError = lines.find((line) => /^E: |\b(error|fatal|critical)\b[: ]/i.test(line));
  const lastLine = lines.findLast((line) => line.trim() !== "");
  return (firstError ?? lastLine ?? "it printed nothing").trim();
}

/** Whether the first dotted number in `text` is at least `minimum`. */
export function hasVersion(text: string, minimum: string): boolean {
  const version = /\d+(\.\d+)+/.exec(text)?.[0] ?? "0";
  return version.localeCompare(minimum, "en", { numeric: true }) >= 0;
}

export function npmProgram(name: string): string {
  return join(projectRoot, "node_modules", ".bin", name);
}

/** Hands the terminal to a program, in the project's root, and returns its exit code. */
export async function runInForeground(program: string, args: string[]): Promise<number> {
  const child = spawn(program, args, { cwd: projectRoot, stdio: "inherit" });

  const forward = (signal: NodeJS.Signals): void => {
    // A terminal sends Ctrl-C to the child as well, and a second one would cut its clean-up short.
    if (signal !== "SIGINT" || !isatty(0)) {
      child.kill(signal);
    }
  };
  process.on("SIGINT", forward).on("SIGTERM", forward);

  try {
    const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    return code ?? SIGNAL_EXIT_BASE + constants.signals[signal];
  } finally {
    process.off("SIGINT", forward).off("SIGTERM", forward);
  }
}
