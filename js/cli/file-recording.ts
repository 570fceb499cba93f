import { closeSync, fstatSync, openSync, writeSync } from "node:fs";
import type { Recorder, Recording } from "../profiler/recorder.js";
import type { SessionOptions } from "../profiler/types.js";
import { printable } from "../trace/text.js";
import { CliError, describeSystemError } from "./errors.js";
import { warn } from "./output.js";

export interface FileRecordingOptions extends SessionOptions {
  readonly path: string;
  readonly commandLine: string;
}

/** So that the suggested command can be pasted. */
export function asShellWord(path: string): string {
  const word = path.startsWith("-") ? `./${path}` : path;
  return /[\s!"#$&'()*;<>?[\]`{|}]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : word;
}

/** Tells the user what a run has written. */
export function announceTrace(file: string, samples: number): void {
  const path = printable(file);
  if (samples === 0) {
    warn(`the run was too short to sample, so ${path} has no samples; try a smaller --interval`);
  } else {
    console.error(
      `samplepoint: wrote ${path}; see it with: samplepoint report ${asShellWord(path)}`,
    );
  }
}

/** A session that streams into a file. Its writes are synchronous, as nothing else gets to run. */
export class FileRecording {
  readonly #path: string;
  readonly #file: number;
  readonly #isSeekable: boolean;
  readonly #recording: Recording;
  #writeError: unknown;

  /** Throws a CliError, and leaves an existing file alone, unless it can record. */
  constructor(recorder: Recorder, options: FileRecordingOptions) {
    try {
      this.#recording = recorder.start(options, options.commandLine, (bytes, offset) =>
        this.#write(bytes, offset),
      );
    } catch (error) {
      throw new CliError(describeSystemError(error));
    }

    this.#path = options.path;
    try {
      this.#file = openSync(options.path, "w");
    } catch (error) {
      throw new CliError(this.#describeFailure(error));
    }
    this.#isSeekable = fstatSync(this.#file).isFile();
    // Writing the header now finds a full disk before the script has run.
    this.#recording.flush();
    if (this.#writeError !== undefined) {
      throw new CliError(this.#describeFailure(this.#writeError));
    }
  }

  /** Ends the trace and says what came of it. Returns whether the file is whole. */
  finish(): boolean {
    this.#recording.stop();
    closeSync(this.#file);
    const { samples, lostEvents } = this.#recording.totals();

    if (this.#writeError !== undefined) {
      console.error(`samplepoint: ${printable(this.#describeFailure(this.#writeError))}`);
    } else {
      announceTrace(this.#path, samples);
    }
    if (lostEvents > 0) {
      warn(`${String(lostEvents)} events were lost`);
    }
    return this.#writeError === undefined;
  }

  /** Writing at an offset makes it harmless to repeat a write that Ctrl-C or a full disk cut. */
  #write(bytes: Uint8Array, offset: number): boolean {
    try {
      for (let done = 0; done < bytes.length;) {
        const position = this.#isSeekable ? offset + done : null;
        done += writeSync(this.#file, bytes, done, bytes.length - done, position);
      }
      this.#writeError = undefined;
    } catch (error) {
      this.#writeError = error;
    }
    return this.#writeError === undefined;
  }

  #describeFailure(error: unknown): string {
    return `cannot write ${this.#path}: ${describeSystemError(error)}`;
  }
}
