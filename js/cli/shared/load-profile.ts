import { explained, UserError } from "../../base/node/errors.js";
import { printable } from "../../base/text.js";
import {
  findTraceFiles,
  type Profile,
  type ReadOptions,
  readProfileFile,
  TraceFormatError,
  TraceQueryError,
} from "../../trace/index.js";
import { warn } from "./output.js";

/** The files that a command's TRACE... arguments stand for. There is at least one. */
export function traceFilesOf(paths: readonly string[]): string[] {
  try {
    return findTraceFiles(paths);
  } catch (error) {
    throw error instanceof TraceQueryError ? new UserError(error.message) : error;
  }
}

/** Reads the trace a user named, and says on standard error if it was cut short. */
export async function loadProfile(path: string, options: ReadOptions = {}): Promise<Profile> {
  const profile = await readWithProgress(path, options).catch((error: unknown) => {
    throw blamedOn(path, error);
  });
  warnIfTruncated(path, profile);
  return profile;
}

export function warnIfTruncated(path: string, { truncated }: Profile): void {
  if (truncated) {
    warn(`${printable(path)} is truncated; it was read up to its last whole block`);
  }
}

/** Runs `query`, and if the trace at `path` has no answer, tells the user which file that is. */
export function ask<Answer>(path: string, query: () => Answer): Answer {
  try {
    return query();
  } catch (error) {
    throw blamedOn(path, error);
  }
}

async function readWithProgress(path: string, options: ReadOptions): Promise<Profile> {
  const progress = new ProgressLine(printable(path), process.stderr);
  try {
    return await readProfileFile(path, { ...options, onProgress: progress.update.bind(progress) });
  } finally {
    progress.erase();
  }
}

function blamedOn(path: string, error: unknown): unknown {
  return error instanceof TraceQueryError
    ? new UserError(`${printable(path)}: ${error.message}`)
    : explained(error, `cannot read ${printable(path)}`, TraceFormatError);
}

const QUIET_MS = 300;
const REDRAW_MS = 100;
const ERASE_LINE = "\r\x1b[K";

/** A line on a terminal that shows how far a slow read has come. Elsewhere it writes nothing. */
export class ProgressLine {
  readonly #subject: string;
  readonly #output: NodeJS.WriteStream;
  #nextDrawMs = performance.now() + QUIET_MS;
  #isShown = false;

  constructor(subject: string, output: NodeJS.WriteStream) {
    this.#output = output;
    this.#subject = subject;
  }

  update(bytesRead: number, size: number): void {
    if (!this.#output.isTTY || performance.now() < this.#nextDrawMs) {
      return;
    }
    const done =
      size >= bytesRead
        ? `${Math.floor((100 * bytesRead) / size)}%`
        : `${Math.floor(bytesRead / 1e6)} MB`;
    // A line that wraps could not be erased.
    const line = `${done} read of ${this.#subject}`.slice(0, (this.#output.columns || 80) - 1);
    this.#output.write(ERASE_LINE + line);
    this.#nextDrawMs = performance.now() + REDRAW_MS;
    this.#isShown = true;
  }

  erase(): void {
    if (this.#isShown) {
      this.#output.write(ERASE_LINE);
      this.#isShown = false;
    }
  }
}
