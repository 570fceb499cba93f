import { createWriteStream } from "node:fs";
import { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { printable } from "../trace/index.js";
import { CliError, describeSystemError, isSystemError } from "./errors.js";

/** Ending `process.stdout` would shut a socket down for every command that shares it. */
function standardOutput(): Writable {
  process.stdout.on("error", () => undefined); // the write's callback gets it too
  return new Writable({
    write(piece: Buffer, _encoding, done) {
      process.stdout.write(piece, done);
    },
  });
}

/** Writes to the file at `path`, or else to standard output, no faster than it is taken. */
export async function writeOutput(
  pieces: Iterable<string | Uint8Array> | AsyncIterable<Uint8Array>,
  path?: string,
): Promise<void> {
  try {
    await pipeline(pieces, path === undefined ? standardOutput() : createWriteStream(path));
  } catch (error) {
    if (!isSystemError(error)) {
      throw error;
    }
    // A reader such as `head` has seen all it wants.
    if (error.code === "EPIPE") {
      return;
    }
    const target = path === undefined ? "to standard output" : printable(path);
    throw new CliError(`cannot write ${target}: ${describeSystemError(error)}`);
  }
}

export function warn(message: string): void {
  console.error(`samplepoint: warning: ${message}`);
}
