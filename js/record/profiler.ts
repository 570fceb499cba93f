import {
  checkNumber,
  checkOptional,
  checkOptionNames,
  checkType,
  COUNTER_PROVIDER,
  JITERPRETER_PROVIDER,
  MAX_COUNTER_INTERVAL_SECONDS,
  MAX_DURATION_SECONDS,
  MIN_COUNTER_INTERVAL_SECONDS,
} from "../base/options.js";
import { DiagnosticServer } from "./diagnostics/server.js";
import { takeHeapSnapshot } from "./heap/snapshot.js";
import { hasProfiler, type ProfilerModule, withCStrings } from "./module/exports.js";
import type { Lifeline } from "./module/lifeline.js";
import { openDiagnostics } from "./open-diagnostics.js";
import {
  type CoreSession,
  type CoreSessionOptions,
  CoreSessions,
  type SessionTotals,
} from "./sessions/core-sessions.js";
import {
  type Destination,
  memoryDestination,
  offerDownload,
  sinkDestination,
} from "./sessions/destinations.js";
import { watchFrames } from "./sessions/frame-watcher.js";
import { withPinnedLabels } from "./sessions/pinned-labels.js";
import { RingBuffer } from "./sessions/ring-buffer.js";
import { TraceSeries } from "./sessions/trace-series.js";
import type {
  CollectOptions,
  ContinuousSession,
  ContinuousSessionOptions,
  Diagnostics,
  DiagnosticsOptions,
  FrameWatchOptions,
  Labels,
  MemorySessionOptions,
  MetricsOptions,
  Profiler,
  RingSession,
  RingSessionOptions,
  Session,
  StreamingSessionOptions,
} from "./sessions/types.js";

const BYTES_PER_MB = 1024 * 1024;
const MAX_BUFFER_MB = 2000;
const MIN_RING_MB = 0.25;
const MIN_KEEP_SECONDS = 0.1;
const MIN_EVERY_SECONDS = 0.01;
const MIN_TRACE_MB = 0.01;
const IDLE_FLUSH_MS = 1000;
/** A call's spans are drawn at the flush after it, which must come before the panel's Stop. */
const DEVTOOLS_FLUSH_MS = 100;
/** Counters that fall due while the guest is idle wait for the next flush. */
const FLUSHES_PER_COUNTER_INTERVAL = 10;

const SESSION_OPTIONS = [
  "intervalMs",
  "callspec",
  "allocations",
  "allocationIntervalBytes",
  "counters",
  "counterIntervalSeconds",
  "devtools",
  "bufferMB",
];
const SERIES_OPTIONS = ["everySeconds", "onTrace", "debugInfo"];
const START_OPTIONS = [...SESSION_OPTIONS, "sink", "keepSeconds", ...SERIES_OPTIONS];
const DOWNLOAD_OPTIONS = ["durationSeconds", "skipDownload", "fileName"];
const COLLECT_OPTIONS = [...SESSION_OPTIONS, ...DOWNLOAD_OPTIONS];
const METRICS_OPTIONS = ["intervalSeconds", "bufferMB", ...DOWNLOAD_OPTIONS];

export interface ProfiledRuntime {
  readonly module: object;
  readonly lifeline: Lifeline;
  /** What viewers call the process. */
  readonly name: string;
  /** How a user asks for the build that has the profiler. */
  readonly perfHint: string;
  /** Throws if the runtime is closed or dead. */
  checkOpen(): void;
}

type StartOptions =
  MemorySessionOptions | StreamingSessionOptions | RingSessionOptions | ContinuousSessionOptions;

interface StartedSession<Result> {
  readonly session: Session<Result>;
  readonly coreSession: CoreSession;
}

/** The profiler API over any module, whichever language runs in it. */
export class ModuleProfiler implements Profiler {
  readonly #runtime: ProfiledRuntime;
  readonly #sessions: CoreSessions | undefined;
  readonly #running = new Set<Session<unknown>>();
  #server: DiagnosticServer | undefined;
  #needsDebugInfo = false;

  constructor(runtime: ProfiledRuntime) {
    const { module, lifeline } = runtime;
    this.#runtime = runtime;
    this.#sessions = hasProfiler(module) ? new CoreSessions(module, lifeline) : undefined;
    lifeline.onDeath(() => ModuleProfiler.stopAll(this));
  }

  /** Static, so that it is no part of what users see. */
  static stopAll(profiler: ModuleProfiler): void {
    for (const session of profiler.#running) {
      session.stop();
    }
    profiler.#server?.close();
  }

  /** For a runtime that was asked for events of the jiterpreter's, so that every trace has them. */
  static keepDebugInfo(profiler: ModuleProfiler): void {
    profiler.#needsDebugInfo = true;
  }

  start(options?: MemorySessionOptions): Session;
  start(options: StreamingSessionOptions): Session<undefined>;
  start(options: RingSessionOptions): RingSession;
  start(options: ContinuousSessionOptions): ContinuousSession;
  start(options: StartOptions = {}): Session<unknown> {
    checkOptionNames(options, START_OPTIONS);
    checkOptional("sink", options.sink, "function");
    checkOneDestination(options);
    if (options.everySeconds !== undefined) {
      return this.#startSeries(options);
    }
    if (options.keepSeconds !== undefined) {
      return this.#startRing(options);
    }
    return options.sink === undefined
      ? this.#start(options, memoryFor(options)).session
      : this.#start(options, sinkDestination(options.sink, this.#runtime.lifeline)).session;
  }

  async collectCpuSamples(options: CollectOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    checkOptionNames(options, COLLECT_OPTIONS);
    return this.#collect(options, "samplepoint.nettrace");
  }

  async collectMetrics(options: MetricsOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    checkOptionNames(options, METRICS_OPTIONS);
    const counterIntervalMs = counterIntervalMsOf("intervalSeconds", options.intervalSeconds);
    return this.#collect(
      { ...options, counterIntervalMs, onlyProvider: COUNTER_PROVIDER },
      "samplepoint-metrics.nettrace",
    );
  }

  heapSnapshot(): Uint8Array<ArrayBuffer> {
    const { module, lifeline } = this.#runtime;
    if (!hasProfiler(module)) {
      throw this.#lackOfProfiler();
    }
    this.#runtime.checkOpen();
    return takeHeapSnapshot(module, lifeline);
  }

  async openDiagnostics(options: DiagnosticsOptions = true): Promise<Diagnostics> {
    return openDiagnostics(this.#diagnosticServer(), options);
  }

  setLabel(key: string, value: string | number | boolean | undefined): void {
    checkType("a label's key", key, "string");
    checkOptional("a label's value", value, "string", "number", "boolean");
    this.#annotate([key, value?.toString()], (module, ...texts) => module._sp_js_label(...texts));
  }

  withLabels<Result>(labels: Labels, work: () => Result): Result {
    return withPinnedLabels(this.#runtime, labels, work);
  }

  mark(name: string): void {
    checkType("a mark's name", name, "string");
    this.#annotate([name], (module, text) => module._sp_js_mark(text));
  }

  setCounter(name: string, value: number): void {
    checkType("a counter's name", name, "string");
    checkType("a counter's value", value, "number");
    this.#annotate([name], (module, text) => module._sp_js_counter(text, value));
  }

  async #collect(
    options: CollectOptions & CoreSessionOptions,
    defaultFileName: string,
  ): Promise<Uint8Array<ArrayBuffer>> {
    const { durationSeconds = 60, skipDownload = false } = options;
    checkNumber("durationSeconds", durationSeconds, 0, MAX_DURATION_SECONDS);
    checkOptional("fileName", options.fileName, "string");

    const destination = memoryFor(options);
    await new Promise<void>((resolve) => {
      const { session } = this.#start(options, destination, () => {
        clearTimeout(timer);
        resolve();
      });
      const timer = setTimeout(() => session.stop(), durationSeconds * 1000);
    });
    if (!skipDownload) {
      offerDownload(destination.result(), options.fileName ?? defaultFileName);
    }
    return destination.result();
  }

  #annotate(
    [first, second]: readonly [string, string?],
    call: (module: ProfilerModule, first: number, second: number) => void,
  ): void {
    const { module, lifeline } = this.#runtime;
    if (!hasProfiler(module) || lifeline.isDead) {
      return;
    }
    withCStrings(module, (toC) => {
      const texts = [toC(first), toC(second)] as const;
      lifeline.enter(() => {
        call(module, ...texts);
      });
    });
  }

  #diagnosticServer(): DiagnosticServer {
    const { module, lifeline, name } = this.#runtime;
    if (!hasProfiler(module)) {
      throw this.#lackOfProfiler();
    }
    this.#runtime.checkOpen();
    return (this.#server ??= new DiagnosticServer(module, lifeline, name));
  }

  #lackOfProfiler(): Error {
    const { perfHint } = this.#runtime;
    return new Error(
      `this build has no profiler: use ${perfHint} to get the SAMPLEPOINT_PERF build`,
    );
  }

  #startRing(options: RingSessionOptions): RingSession {
    const { keepSeconds, bufferMB = 8 } = options;
    checkNumber("keepSeconds", keepSeconds, MIN_KEEP_SECONDS, MAX_DURATION_SECONDS);
    checkNumber("bufferMB", bufferMB, MIN_RING_MB, MAX_BUFFER_MB);

    const ring = new RingBuffer(keepSeconds * 1000, bufferMB * BYTES_PER_MB);
    const { session, coreSession } = this.#start({ ...options, segments: ring.rule }, ring);
    const isRunning = (): boolean => this.#running.has(session) && !this.#runtime.lifeline.isDead;
    const snapshot = (): Uint8Array<ArrayBuffer> => {
      coreSession.prepareEnd();
      coreSession.endSegment();
      return isRunning() ? ring.snapshot(() => coreSession.writeCensus()) : session.stop();
    };
    const watched = {
      isRunning,
      snapshot,
      setLabel: this.setLabel.bind(this),
      mark: this.mark.bind(this),
    };
    return Object.assign(session, {
      snapshot,
      watchFrames: (frameOptions: FrameWatchOptions) => watchFrames(watched, frameOptions),
    });
  }

  #startSeries(options: ContinuousSessionOptions): ContinuousSession {
    const { everySeconds, onTrace, bufferMB = 4, debugInfo = this.#needsDebugInfo } = options;
    checkNumber("everySeconds", everySeconds, MIN_EVERY_SECONDS, MAX_DURATION_SECONDS);
    checkType("onTrace", onTrace, "function");
    checkNumber("bufferMB", bufferMB, MIN_TRACE_MB, MAX_BUFFER_MB);
    checkType("debugInfo", debugInfo, "boolean");

    const series = new TraceSeries(
      { everyMs: everySeconds * 1000, largestBytes: bufferMB * BYTES_PER_MB, onTrace },
      this.#runtime.lifeline,
    );
    // Nobody reads a trace before its end, and each flush would make it larger.
    const flushIntervalMs = MAX_DURATION_SECONDS * 1000;
    const exceptProvider = debugInfo ? undefined : JITERPRETER_PROVIDER;
    const { session, coreSession } = this.#start(
      { ...options, rotation: series.rule, flushIntervalMs, exceptProvider },
      series,
      () => series.handOverLast(),
    );
    series.begin(coreSession);
    return Object.assign(session, { flush: () => series.handOver() });
  }

  #start<Result>(
    givenOptions: CoreSessionOptions,
    destination: Destination<Result>,
    onStop?: () => void,
  ): StartedSession<Result> {
    if (this.#sessions === undefined) {
      throw this.#lackOfProfiler();
    }
    this.#runtime.checkOpen();
    const options = withCounters(givenOptions);
    const coreSession = this.#sessions.start(options, this.#runtime.name, (bytes) =>
      destination.write(bytes),
    );

    const { counterIntervalMs = Infinity, flushIntervalMs = IDLE_FLUSH_MS, devtools } = options;
    const flushEveryMs = Math.min(
      devtools ? DEVTOOLS_FLUSH_MS : flushIntervalMs,
      counterIntervalMs / FLUSHES_PER_COUNTER_INTERVAL,
    );
    // An idle guest takes no samples, which would leave its last ones waiting.
    const flusher = setInterval(() => coreSession.flush(), flushEveryMs);
    (flusher as { unref?: () => void }).unref?.();

    const session: Session<Result> = {
      stop: () => {
        if (this.#running.delete(session)) {
          destination.prepareToEnd();
          coreSession.stop(warnOfLosses);
          clearInterval(flusher);
          onStop?.();
        }
        return destination.result();
      },
      get lostEvents() {
        return coreSession.totals().lostEvents;
      },
    };
    this.#running.add(session);
    return { session, coreSession };
  }
}

function checkOneDestination(
  options: Partial<Record<keyof ContinuousSessionOptions, unknown>>,
): void {
  const { everySeconds, keepSeconds, sink, onTrace, debugInfo } = options;
  const [first, second] = Object.entries({ everySeconds, keepSeconds, "a sink": sink })
    .filter(([, value]) => value !== undefined)
    .map(([name]) => name);
  if (second !== undefined) {
    throw new TypeError(`a session has either ${first} or ${second}; start two for both`);
  }
  if (onTrace !== undefined && everySeconds === undefined) {
    throw new TypeError("onTrace needs everySeconds, which says how long each trace is");
  }
  if (debugInfo !== undefined && everySeconds === undefined) {
    throw new TypeError("debugInfo goes with everySeconds; other sessions always have it");
  }
}

function counterIntervalMsOf(optionName: string, seconds = 1): number {
  checkNumber(optionName, seconds, MIN_COUNTER_INTERVAL_SECONDS, MAX_COUNTER_INTERVAL_SECONDS);
  return Math.round(seconds * 1000);
}

function withCounters(options: CoreSessionOptions): CoreSessionOptions {
  const { counters, counterIntervalSeconds: seconds } = options;
  checkOptional("counters", counters, "boolean");
  const counterIntervalMs = counterIntervalMsOf("counterIntervalSeconds", seconds);
  return (counters ?? seconds !== undefined) ? { ...options, counterIntervalMs } : options;
}

function memoryFor({ bufferMB = 256 }: MemorySessionOptions): Destination<Uint8Array<ArrayBuffer>> {
  return memoryDestination(checkNumber("bufferMB", bufferMB, 0, MAX_BUFFER_MB) * BYTES_PER_MB);
}

function warnOfLosses({ lostEvents }: SessionTotals): void {
  if (lostEvents > 0) {
    console.warn(`samplepoint: ${String(lostEvents)} events were lost`);
  }
}
