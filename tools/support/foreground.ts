import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { projectRoot } from "../locations.js";

const SIGNAL_EXIT_BASE = 128;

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
