import {
  checkNumber,
  checkOptional,
  DEFAULT_ALLOCATION_INTERVAL,
  MAX_ALLOCATION_INTERVAL,
  MAX_INTERVAL_MS,
  MIN_ALLOCATION_INTERVAL,
  MIN_INTERVAL_MS,
} from "../../base/options.js";
import { memoryOf, type ProfilerModule, withCStrings } from "../module/exports.js";
import type { Lifeline } from "../module/lifeline.js";
import { readString } from "../module/memory.js";
import { canDrawTracks, DevToolsTrack } from "./devtools-track.js";
import { SampleListeners } from "./sample-listeners.js";
import type { SessionOptions } from "./types.js";

/** Takes all of `bytes`, a view that dies on return, or returns false. It must not throw. */
export type RawSink = (bytes: Uint8Array, offset: number) => boolean;

/** How a session is cut into the pieces of a ring buffer; see src/core/sampler/segments.h. */
export interface SegmentRule {
  readonly longestMs: number;
  readonly largestBytes: number;
  /** The sink has had all of a segment, the first of which is the head. It must not throw. */
  readonly onEnd: (timeMs: number) => void;
}

/** How a session is cut into whole traces; see src/core/sampler/rotation.h. Neither call may throw. */
export interface RotationRule {
  readonly longestMs: number;
  readonly largestBytes: number;
  /** Follows every sample once either is passed, in the middle of the script. */
  readonly onDue: (nowMs: number) => void;
  /** The sink has had all of a trace. The last one ends with the session instead. */
  readonly onEnd: () => void;
}

export interface CoreSessionOptions extends SessionOptions {
  /** Takes this provider's events and nothing else, not even samples. */
  readonly onlyProvider?: string;
  /** Takes everything but this provider's events. */
  readonly exceptProvider?: string;
  /** How often to publish counters. Default never. */
  readonly counterIntervalMs?: number;
  /** How often a busy guest's bytes go to the sink. Default 500. */
  readonly flushIntervalMs?: number;
  readonly segments?: SegmentRule;
  readonly rotation?: RotationRule;
}

export interface SessionTotals {
  readonly samples: number;
  readonly lostEvents: number;
}

/** One session of the C core. */
export interface CoreSession {
  flush(): void;
  /** Brings a segmented session up to date, and ends its open segment. */
  endSegment(): void;
  /** Brings a rotating session up to date, ends its trace and begins the next. */
  rotate(): void;
  /** Finds which of the sampled allocations are live, and brings lasting counts up to date. */
  prepareEnd(): void;
  /** Right after `endSegment`, writes those as a segment of their own. */
  writeCensus(): void;
  /** `onEnd` runs once the totals are final, which is later if the session's sink is running. */
  stop(onEnd?: (totals: SessionTotals) => void): void;
  totals(): SessionTotals;
}

function allocationIntervalOf({ allocations, allocationIntervalBytes }: SessionOptions): number {
  checkOptional("allocations", allocations, "boolean");
  const interval = checkNumber(
    "allocationIntervalBytes",
    allocationIntervalBytes ?? DEFAULT_ALLOCATION_INTERVAL,
    MIN_ALLOCATION_INTERVAL,
    MAX_ALLOCATION_INTERVAL,
  );
  return (allocations ?? allocationIntervalBytes !== undefined) ? interval : 0;
}

/** Starts the sessions of one module, routes their bytes, and ends them if the module dies. */
export class CoreSessions {
  readonly #module: ProfilerModule;
  readonly #lifeline: Lifeline;
  readonly #sinks = new Map<number, RawSink>();
  readonly #segmentRules = new Map<number, SegmentRule>();
  readonly #rotationRules = new Map<number, RotationRule>();
  readonly #sampleListeners: SampleListeners;
  #lastKey = 0;
  #pendingRelease: (() => void) | undefined;

  constructor(module: ProfilerModule, lifeline: Lifeline) {
    this.#module = module;
    this.#lifeline = lifeline;
    this.#sampleListeners = new SampleListeners(module);
    module.samplepointSink = (key, pointer, size, offset) =>
      this.#sinks.get(key)?.(module.samplepointHeap().subarray(pointer, pointer + size), offset) ??
      false;
    module.samplepointSegmentEnds = (key, timeMs) =>
      (this.#segmentRules.get(key) ?? this.#rotationRules.get(key))?.onEnd(timeMs);
    module.samplepointTraceIsDue = (key, nowMs) => this.#rotationRules.get(key)?.onDue(nowMs);
    lifeline.onDeath(() => module._sp_js_interrupt());
  }

  /** Unless the session is segmented, the sink is first called after this has returned. */
  start(options: CoreSessionOptions, commandLine: string, sink: RawSink): CoreSession {
    const key = ++this.#lastKey;
    const earlyBytes = new EarlyBytes();
    if (options.segments === undefined) {
      this.#sinks.set(key, earlyBytes.keep);
    } else {
      this.#sinks.set(key, sink);
      this.#segmentRules.set(key, options.segments);
    }
    let session: number;
    try {
      session = this.#startSession(key, options, commandLine);
    } catch (error) {
      this.#forget(key);
      throw error;
    }

    if (options.devtools && canDrawTracks()) {
      this.#sampleListeners.add(key, session, new DevToolsTrack(commandLine, this.#lifeline));
    }

    const { rotation } = options;
    if (rotation !== undefined) {
      this.#rotationRules.set(key, rotation);
      this.#module._sp_js_begin_rotation?.(session, rotation.longestMs, rotation.largestBytes);
    }

    let isInSink = false;
    this.#sinks.set(key, (bytes, offset) => {
      isInSink = true;
      const isTaken = earlyBytes.deliverTo(sink) && sink(bytes, offset);
      isInSink = false;
      return isTaken;
    });

    let finalTotals: SessionTotals | undefined;
    let isStopping = false;
    const whileRunning = (call: () => void) => (): void => {
      if (!isStopping && !this.#lifeline.isDead) {
        this.#enterQuietly(call);
      }
    };
    return {
      flush: whileRunning(() => this.#module._sp_js_flush(session)),
      endSegment: whileRunning(() => {
        this.#module._sp_js_flush(session);
        this.#module._sp_js_end_segment(session);
      }),
      rotate: whileRunning(() => this.#module._sp_js_rotate?.(session)),
      prepareEnd: whileRunning(() => this.#module._sp_js_prepare_end?.(session)),
      writeCensus: whileRunning(() => this.#module._sp_js_write_census?.(session)),
      stop: (onEnd) => {
        if (isStopping) {
          return;
        }
        isStopping = true;
        this.#stopSession(session, isInSink);
        const release = (): void => {
          if (finalTotals === undefined) {
            finalTotals = this.#releaseSession(session);
            onEnd?.(finalTotals);
          }
        };
        if (isInSink) {
          this.#releaseLater(key, release);
        } else {
          this.#forget(key);
          release();
        }
      },
      totals: () => finalTotals ?? this.#totalsOf(session),
    };
  }

  #startSession(key: number, options: CoreSessionOptions, commandLine: string): number {
    const { intervalMs = 1, callspec, onlyProvider, segments } = options;
    const { counterIntervalMs = 0, flushIntervalMs = 0 } = options;
    checkNumber("intervalMs", intervalMs, MIN_INTERVAL_MS, MAX_INTERVAL_MS);
    checkOptional("callspec", callspec, "string");
    checkOptional("devtools", options.devtools, "boolean");
    if (options.devtools) {
      this.#requireExport("_sp_js_listen", "devtools");
    }
    if (options.rotation !== undefined) {
      this.#requireExport("_sp_js_rotate", "everySeconds");
    }
    const otherIntervals = [allocationIntervalOf(options), counterIntervalMs] as const;

    const module = this.#module;
    const session = withCStrings(module, (toC) => {
      const texts = [toC(callspec), toC(commandLine), toC(onlyProvider)] as const;
      const exceptProvider = toC(options.exceptProvider);
      const segmentLimits = [segments?.longestMs ?? 0, segments?.largestBytes ?? 0] as const;
      return this.#lifeline.enter(() =>
        module._sp_js_start(
          key,
          intervalMs,
          ...texts,
          ...otherIntervals,
          ...segmentLimits,
          flushIntervalMs,
          exceptProvider,
        ),
      );
    });
    if (session === 0) {
      const subject = callspec === undefined ? "" : ` with callspec ${JSON.stringify(callspec)}`;
      const reason = readString(memoryOf(module), module._sp_js_start_error());
      throw new Error(`cannot record${subject}: ${reason}`);
    }
    return session;
  }

  #requireExport(name: keyof ProfilerModule, option: string): void {
    if (!(name in this.#module)) {
      throw new Error(`${option} needs a module that was built with this version of samplepoint`);
    }
  }

  /** An attached module may have crashed unseen. If so it dies here, which ends its sessions. */
  #enterQuietly(call: () => void): void {
    try {
      this.#lifeline.enter(call);
    } catch (error) {
      console.warn("samplepoint: the module has crashed, so its recordings end here:", error);
    }
  }

  #stopSession(session: number, isInOwnSink: boolean): void {
    const module = this.#module;
    this.#enterQuietly(() => {
      if (this.#lifeline.isDead) {
        module._sp_js_interrupt(); // a handler may get here before the death has been announced
      }
      module._sp_js_stop(session, isInOwnSink);
      module._sp_js_flush(session); // a last chance for a sink that has just refused
    });
  }

  #forget(key: number): void {
    this.#sinks.delete(key);
    this.#segmentRules.delete(key);
    this.#rotationRules.delete(key);
    this.#sampleListeners.end(key);
  }

  #releaseSession(session: number): SessionTotals {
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
      this.#forget(key);
      release();
    });
  }

  #totalsOf(session: number): SessionTotals {
    return {
      samples: this.#module._sp_js_sample_count(session),
      lostEvents: this.#module._sp_js_lost_events(session),
    };
  }
}

/**
 * Holds what a session writes while it starts, which is a description of all existing code. The
 * real sink may not run yet, and the core could not keep so much for one that refuses.
 */
class EarlyBytes {
  readonly #pieces: { readonly bytes: Uint8Array; readonly offset: number }[] = [];

  readonly keep: RawSink = (bytes, offset) => {
    try {
      this.#pieces.push({ bytes: bytes.slice(), offset });
      return true;
    } catch {
      return false; // out of memory: the core counts what it cannot keep
    }
  };

  /** Returns whether `sink` has now taken every piece. */
  deliverTo(sink: RawSink): boolean {
    for (let piece = this.#pieces[0]; piece !== undefined; piece = this.#pieces[0]) {
      if (!sink(piece.bytes, piece.offset)) {
        return false;
      }
      this.#pieces.shift();
    }
    return true;
  }
}
