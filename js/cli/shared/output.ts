import { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { describeSystemError, isSystemError, UserError } from "../../base/node/errors.js";
import { printable } from "../../base/text.js";

export const ExitCode = {
  scriptFailed: 1,
  budgetBroken: 1,
  ourError: 2,
  // As a shell reports death by SIGINT and by SIGPIPE.
  interrupted: 130,
  brokenPipe: 141,
} as const;

/**
 * Keeps a failed write from crashing the process; its callback gets the error too. Not done for all
 * commands at once, since merely asking Node for a stream changes the pipe that a script inherits.
 */
export function forgiving<Stream extends Writable>(stream: Stream): Stream {
  return stream.off("error", ignore).on("error", ignore);
}

function ignore(): void {
  // See `forgiving`.
}

/** Ending `process.stdout` would shut a socket down for every command that shares it. */
function standardOutput(): Writable {
  return new Writable({
    write(piece: Buffer, _encoding, done) {
      forgiving(process.stdout).write(piece, done);
    },
  });
}

/** Writes to standard output, no faster than it is taken. */
export async function writeOutput(pieces: Iterable<string | Uint8Array>): Promise<void> {
  try {
    await pipeline(pieces, standardOutput());
  } catch (error) {
    if (!isSystemError(error)) {
      throw error;
    }
    // A reader such as `head` has seen all it wants.
    if (error.code !== "EPIPE") {
      throw new UserError(`cannot write to standard output: ${describeSystemError(error)}`);
    }
  }
}

export function inform(message: string): void {
  console.error(`samplepoint: ${printable(message)}`);
}

export function warn(message: string): void {
  console.error(`samplepoint: warning: ${message}`);
}

/** Returns whether `work` succeeded. If it fails in a way that the user can fix, says how. */
export function succeeds(work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (!(error instanceof UserError)) {
      throw error;
    }
    inform(error.message);
    return false;
  }
}
