import { DEBUG_INFO_START, debugInfoRest } from "../../analysis/pgo/debug-info-json.js";
import { printable } from "../../base/text.js";
import type { CoreSessions, CoreSession } from "../../record/sessions/core-sessions.js";
import { CompilationLog, EventReader, JITERPRETER_PROVIDER } from "../../trace/index.js";
import { OutputFile } from "../shared/output-file.js";
import { DEBUG_INFO } from "../shared/output-rules.js";
import { inform, succeeds, warn } from "../shared/output.js";

/** A session that takes no samples, and turns the jiterpreter's events into a JSON file. */
export class DebugInfoDump {
  readonly #file: OutputFile;
  readonly #session: CoreSession;
  /** Read only at the end, and kept by offset, since Ctrl-C can cut a sink short and repeat it. */
  readonly #piecesByOffset = new Map<number, Uint8Array>();

  /** Throws a UserError unless the file can be written. */
  constructor(sessions: CoreSessions, path: string) {
    this.#file = new OutputFile(path, DEBUG_INFO);
    try {
      // Writing now finds a full disk before the script has run.
      this.#file.write(DEBUG_INFO_START);
      this.#session = sessions.start(
        { onlyProvider: JITERPRETER_PROVIDER },
        "",
        (bytes, offset) => {
          this.#piecesByOffset.set(offset, bytes.slice());
          return true;
        },
      );
    } catch (error) {
      this.discard();
      throw error;
    }
  }

  discard(): void {
    this.#file.discard();
  }

  /** Ends the session and writes the file. Returns whether that worked. */
  finish(hasFailed: boolean): boolean {
    this.#session.stop();
    const { lostEvents } = this.#session.totals();
    const { path, hasOlder } = this.#file;
    const log = this.#readLog();
    if (hasFailed && hasOlder && log.compiled.size === 0) {
      inform(`kept the older ${path}, since nothing was compiled`);
      return succeeds(() => this.discard());
    }
    if (lostEvents > 0) {
      warn(`${printable(path)} is incomplete: ${lostEvents} events were lost`);
    }
    return succeeds(() => this.#file.finishWith(debugInfoRest(log, lostEvents)));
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
}
