import type { Lifeline } from "../host/lifeline.js";
import { allocateString, readString } from "../host/memory.js";
import { EarlyBytes } from "./early-bytes.js";
import type { ProfilerModule } from "./exports.js";
import { checkNumber, checkOptional, MAX_INTERVAL_MS, MIN_INTERVAL_MS } from "./options.js";
import type { SessionOptions } from "./types.js";

/** Takes all of `bytes`, a view that dies on return, or returns false. It must not throw. */
export type RawSink = (bytes: Uint8Array, offset: number) => boolean;

export interface RecordingOptions extends SessionOptions {
  /** Takes this provider's events and nothing else, not even samples. */
  readonly onlyProvider?: string;
}

export interface RecordingTotals {
  readonly samples: number;
  readonly lostEvents: number;
}

/** One session of the C core. */
export interface Recording {
  flush(): void;
  /** `onEnd` runs once the totals are final, which is later if the session's sink is running. */
  stop(onEnd?: (totals: RecordingTotals) => void): void;
  totals(): RecordingTotals;
}

/** Starts the sessions of one module, routes their bytes, and ends them if the module dies. */
export class Recorder {
  readonly #module: ProfilerModule;
  readonly #lifeline: Lifeline;
  readonly #sinks = new Map<number, RawSink>();
  #lastKey = 0;
  #pendingRelease: (() => void) | undefined;

  constructor(module: ProfilerModule, lifeline: Lifeline) {
    this.#module = module;
    this.#lifeline = lifeline;
    module.samplepointSink = (key, pointer, size, offset) =>
      this.#sinks.get(key)?.(module.HEAPU8.subarray(pointer, pointer + size), offset) ?? false;
    lifeline.onDeath(() => {
      module._sp_js_interrupt();
    });
  }

  /** The sink is first called after this has returned. */
  start(options: RecordingOptions, commandLine: string, sink: RawSink): Recording {
    const key = ++this.#lastKey;
    const earlyBytes = new EarlyBytes();
    this.#sinks.set(key, earlyBytes.keep);
    let session: number;
    try {
      session = this.#startSession(key, options, commandLine);
    } finally {
      this.#sinks.delete(key);
    }

    let isInSink = false;
    this.#sinks.set(key, (bytes, offset) => {
      isInSink = true;
      const isTaken = earlyBytes.deliverTo(sink) && sink(bytes, offset);
      isInSink = false;
      return isTaken;
    });

    let finalTotals: RecordingTotals | undefined;
    let isStopping = false;
    return {
      flush: () => {
        if (!isStopping && !this.#lifeline.isDead) {
          this.#lifeline.enter(() => {
            this.#module._sp_js_flush(session);
          });
        }
      },
      stop: (onEnd) => {
        if (isStopping) {
          return;
        }
        isStopping = true;
        this.#stopSession(session);
        const release = (): void => {
          if (finalTotals === undefined) {
            finalTotals = this.#releaseSession(session);
            onEnd?.(finalTotals);
          }
        };
        if (isInSink) {
          this.#releaseLater(key, release);
        } else {
          this.#sinks.delete(key);
          release();
        }
      },
      totals: () => finalTotals ?? this.#totalsOf(session),
    };
  }

  #startSession(key: number, options: RecordingOptions, commandLine: string): number {
    const { intervalMs = 1, callspec, onlyProvider } = options;
    checkNumber("intervalMs", intervalMs, MIN_INTERVAL_MS, MAX_INTERVAL_MS);
    checkOptional("callspec", callspec, "string");

    const module = this.#module;
    const callspecPointer = callspec === undefined ? 0 : allocateString(module, callspec);
    const commandPointer = allocateString(module, commandLine);
    const providerPointer = onlyProvider === undefined ? 0 : allocateString(module, onlyProvider);
    const session = this.#lifeline.enter(() =>
      module._sp_js_start(key, intervalMs, callspecPointer, commandPointer, providerPointer),
    );
    module._free(callspecPointer);
    module._free(commandPointer);
    module._free(providerPointer);

    if (session === 0) {
      const subject = callspec === undefined ? "" : ` with callspec ${JSON.stringify(callspec)}`;
      throw new Error(
        `cannot record${subject}: ${readString(module, module._sp_js_start_error())}`,
      );
    }
    return session;
  }

  #stopSession(session: number): void {
    const module = this.#module;
    if (this.#lifeline.isDead) {
      // A handler may get here before the death has been announced.
      module._sp_js_interrupt();
    }
    this.#lifeline.enter(() => {
      module._sp_js_stop(session);
      module._sp_js_flush(session); // a last chance for a sink that has just refused
    });
  }

  #releaseSession(session: number): RecordingTotals {
    const totals = this.#totalsOf(session);
    if (!this.#lifeline.isDead) {
      this.#module._sp_js_release(session);
    }
    return totals;
  }

  /**
   * Inside its own sink, a session writes its end only once that has returned. A long script lets
   * no microtask run, so the next such session also releases the one before.
   */
  #releaseLater(key: number, release: () => void): void {
    this.#pendingRelease?.();
    this.#pendingRelease = release;
    queueMicrotask(() => {
      this.#sinks.delete(key);
      release();
    });
  }

  #totalsOf(session: number): RecordingTotals {
    return {
      samples: this.#module._sp_js_sample_count(session),
      lostEvents: this.#module._sp_js_lost_events(session),
    };
  }
}
