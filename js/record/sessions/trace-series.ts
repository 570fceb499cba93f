// Hands a session over as one whole trace after another; see src/core/sampler/rotation.h.
//
// The best moment for that is between two calls of the guest, where the heap can be walked and
// `onTrace` may do anything. A timer gives one. So does a microtask, which is queued when a sample
// finds the trace due. But a long call lets neither run. If the samples go on coming and the
// microtask does not, the trace is handed over right after a sample, with the guest held still as
// it is for a sink. So no trace ever waits in memory.

import type { Lifeline } from "../module/lifeline.js";
import { spareStack } from "../module/stack.js";
import type { CoreSession, RotationRule } from "./core-sessions.js";
import { type Destination, memoryDestination } from "./destinations.js";
import { onLeaving } from "./leaving.js";
import type { ContinuousSessionOptions } from "./types.js";

/** A call that goes on for this long after a trace is due, or for this part of one, is long. */
const PATIENCE_MS = 100;
const PATIENCE_SHARE = 0.05;
/** An overflow inside the core would end the program. */
const SPARE_STACK_BYTES = 64 * 1024;

export interface SeriesOptions {
  readonly everyMs: number;
  readonly largestBytes: number;
  readonly onTrace: ContinuousSessionOptions["onTrace"];
}

export class TraceSeries implements Destination<undefined> {
  readonly rule: RotationRule;
  readonly #options: SeriesOptions;
  readonly #lifeline: Lifeline;
  #running: { readonly session: CoreSession; readonly stopListening: () => void } | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #open = memoryDestination(Infinity);
  /** More than one only if `onTrace` stops the session. */
  readonly #ended: Destination<Uint8Array<ArrayBuffer>>[] = [];
  #samplesHandedOver = 0;
  #isDue = false;
  /** By the core's clock. It is undefined unless a microtask is waiting. */
  #waitingSinceMs: number | undefined;
  #isDelivering = false;
  #hasWarned = false;

  constructor(options: SeriesOptions, lifeline: Lifeline) {
    this.#options = options;
    this.#lifeline = lifeline;
    this.rule = {
      longestMs: options.everyMs,
      largestBytes: options.largestBytes,
      onDue: (nowMs) => this.#onDue(nowMs),
      onEnd: () => this.#endTrace(),
    };
  }

  begin(session: CoreSession): void {
    this.#running = { session, stopListening: onLeaving(() => this.#handOverIfSampled()) };
    this.#restartTimer();
  }

  write(bytes: Uint8Array): boolean {
    return this.#open.write(bytes);
  }

  prepareToEnd(): void {
    clearTimeout(this.#timer);
    this.#running?.stopListening();
    this.#running = undefined;
  }

  /** The session has stopped. */
  handOverLast(): void {
    this.#endTrace();
    this.#deliver();
  }

  result(): undefined {
    return undefined;
  }

  /** Not from inside `onTrace`, where each trace would bring about the next, for ever. */
  handOver(): void {
    const session = this.#running?.session;
    if (session !== undefined && !this.#isDelivering) {
      this.#restartTimer();
      session.rotate();
      this.#samplesHandedOver = session.totals().samples;
      this.#deliver();
    }
  }

  /** A page that closes says so twice. */
  #handOverIfSampled(): void {
    this.#running?.session.flush();
    if (this.#running?.session.totals().samples !== this.#samplesHandedOver) {
      this.handOver();
    }
  }

  #restartTimer(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.handOver(), this.#options.everyMs);
    (this.#timer as { unref?: () => void }).unref?.();
  }

  #onDue(nowMs: number): void {
    if (this.#isDelivering || spareStack(SPARE_STACK_BYTES) < SPARE_STACK_BYTES) {
      return;
    }
    this.#isDue = true;
    const patienceMs = Math.min(PATIENCE_MS, this.#options.everyMs * PATIENCE_SHARE);
    if (this.#waitingSinceMs === undefined) {
      this.#waitingSinceMs = nowMs;
      queueMicrotask(() => this.#afterCall());
    } else if (nowMs - this.#waitingSinceMs >= patienceMs) {
      this.#lifeline.callOut(() => this.handOver());
    }
  }

  #afterCall(): void {
    this.#waitingSinceMs = undefined;
    if (this.#isDue) {
      this.handOver();
    }
  }

  #endTrace(): void {
    this.#isDue = false;
    this.#ended.push(this.#open);
    this.#open = memoryDestination(Infinity);
  }

  /** In order, and never one call of `onTrace` inside another. */
  #deliver(): void {
    if (this.#isDelivering) {
      return;
    }
    this.#isDelivering = true;
    for (let trace = this.#ended.shift(); trace !== undefined; trace = this.#ended.shift()) {
      this.#callOnTrace(trace);
    }
    this.#isDelivering = false;
  }

  // Not async: during a long call no `await` resumes, and each would hold on to its trace.
  #callOnTrace(trace: Destination<Uint8Array<ArrayBuffer>>): void {
    const { onTrace } = this.#options;
    try {
      const result = onTrace(trace.result()) as Partial<PromiseLike<unknown>> | undefined;
      if (typeof result?.then === "function") {
        Promise.resolve(result).then(this.#noteSuccess, this.#noteFailure);
      } else {
        this.#noteSuccess();
      }
    } catch (error) {
      this.#noteFailure(error);
    }
  }

  readonly #noteSuccess = (): void => {
    this.#hasWarned = false;
  };

  readonly #noteFailure = (error: unknown): void => {
    if (!this.#hasWarned) {
      this.#hasWarned = true;
      console.warn("samplepoint: onTrace failed; recording goes on without that trace:", error);
    }
  };
}
