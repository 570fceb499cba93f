import type { CoreSessions, CoreSession } from "../../record/sessions/core-sessions.js";
import type { SessionOptions } from "../../record/sessions/types.js";
import { UserError, describeSystemError } from "../../base/node/errors.js";
import { OutputFile } from "../shared/output-file.js";
import { TRACE } from "../shared/output-rules.js";
import { inform, warn } from "../shared/output.js";
import { abandonTrace, settleTrace } from "../shared/trace-file.js";

/** No handler can run during a wasm loop, so a signal that kills costs what is not yet written. */
const FLUSH_INTERVAL_MS = 20;

export interface FileSessionOptions extends SessionOptions {
  readonly path: string;
  readonly commandLine: string;
}

/** A session that streams into a file. */
export class FileSession {
  readonly #file: OutputFile;
  readonly #session: CoreSession;
  #writeError: unknown;
  /** An older trace gives way only to samples, and not to a bare header. */
  #showsNextWrite = false;
  #writtenAtMs = 0;

  /** Throws a UserError, and leaves an existing file alone, unless it can record. */
  constructor(sessions: CoreSessions, options: FileSessionOptions) {
    this.#file = new OutputFile(options.path, TRACE);
    try {
      this.#session = sessions.start(
        { ...options, flushIntervalMs: FLUSH_INTERVAL_MS },
        options.commandLine,
        (bytes, offset) => this.#write(bytes, offset),
      );
      // Writing the header now finds a full disk before the script has run.
      this.#session.flush();
      if (this.#writeError !== undefined) {
        throw this.#writeError as Error;
      }
    } catch (error) {
      this.#file.discard();
      throw new UserError(describeSystemError(error));
    }
    if (this.#file.hasOlder) {
      this.#showsNextWrite = true;
    } else {
      this.#file.showUnfinished();
    }
  }

  /** A script that waits takes no samples, which would leave its last ones unwritten. */
  whileWaiting(): void {
    if (performance.now() - this.#writtenAtMs >= FLUSH_INTERVAL_MS) {
      this.#session.flush();
    }
  }

  /** Ends the trace and says what came of it. Returns whether the file is whole. */
  finish(hasFailed: boolean): boolean {
    this.#showsNextWrite = false;
    this.#session.stop();
    const { samples, lostEvents } = this.#session.totals();
    if (this.#writeError !== undefined) {
      inform(describeSystemError(this.#writeError));
      abandonTrace(this.#file, "the new trace is incomplete");
      return false;
    }
    const isSettled = settleTrace(this.#file, { samples, hasFailed });
    if (lostEvents > 0) {
      warn(`${String(lostEvents)} events were lost`);
    }
    return isSettled;
  }

  #write(bytes: Uint8Array, offset: number): boolean {
    this.#writtenAtMs = performance.now();
    try {
      this.#file.write(bytes, offset);
      this.#writeError = undefined;
    } catch (error) {
      this.#writeError = error;
      return false;
    }
    if (this.#showsNextWrite) {
      this.#file.showUnfinished();
      this.#showsNextWrite = false;
    }
    return true;
  }
}
