import { closeSync, openSync, writeFileSync } from "node:fs";
import type { Recorder, Recording } from "../profiler/recorder.js";
import { CompilationLog, EventReader, JITERPRETER_PROVIDER, printable } from "../trace/index.js";
import { DEBUG_INFO_START, debugInfoRest } from "./debug-info-json.js";
import { CliError, describeSystemError, isSystemError } from "./errors.js";
import { warn } from "./output.js";

/** A session that takes no samples, and turns the jiterpreter's events into a JSON file. */
export class DebugInfoDump {
  readonly #path: string;
  readonly #file: number;
  readonly #recording: Recording;
  /** Read only at the end, and kept by offset, since Ctrl-C can cut a sink short and repeat it. */
  readonly #piecesByOffset = new Map<number, Uint8Array>();

  /** Throws a CliError unless the file can be written. */
  constructor(recorder: Recorder, path: string) {
    this.#path = path;
    try {
      this.#file = openSync(path, "w");
      // Writing now finds a full disk before the script has run.
      writeFileSync(this.#file, DEBUG_INFO_START);
    } catch (error) {
      throw new CliError(this.#describeFailure(error));
    }
    const options = { onlyProvider: JITERPRETER_PROVIDER };
    this.#recording = recorder.start(options, "", (bytes, offset) => {
      this.#piecesByOffset.set(offset, bytes.slice());
      return true;
    });
  }

  /** Ends the session and writes the file. Returns whether that worked. */
  finish(): boolean {
    this.#recording.stop();
    const { lostEvents } = this.#recording.totals();
    if (lostEvents > 0) {
      warn(`${printable(this.#path)} is incomplete: ${lostEvents} events were lost`);
    }
    try {
      for (const text of debugInfoRest(this.#readLog(), lostEvents)) {
        writeFileSync(this.#file, text);
      }
      closeSync(this.#file);
      return true;
    } catch (error) {
      if (!isSystemError(error)) {
        throw error;
      }
      console.error(`samplepoint: ${printable(this.#describeFailure(error))}`);
      return false;
    }
  }

  #readLog(): CompilationLog {
    const log = new CompilationLog({ keepsSites: true });
    const reader = new EventReader((event) => log.add(event));
    for (const piece of this.#piecesByOffset.values()) {
      reader.push(piece);
    }
    reader.finish();
    return log;
  }

  #describeFailure(error: unknown): string {
    return `cannot write ${this.#path}: ${describeSystemError(error)}`;
  }
}
