export interface SessionOptions {
  /** The mean time between samples, from 0.01 to 60000. Default 1. */
  intervalMs?: number;
  /** Which functions to show, such as `"C:game.lua,-F:log*"`. Default all. */
  callspec?: string;
  /** Also sample allocations, and record the collector's cycles. Default false. */
  allocations?: boolean;
  /** The mean bytes between allocation samples, from 64. Default 65536. It implies `allocations`. */
  allocationIntervalBytes?: number;
  /** Also read the runtime's counters, such as the heap's size, and at the stop. Default false. */
  counters?: boolean;
  /** How often counters are read, from 0.01 to 86400. Default 1. It implies `counters`. */
  counterIntervalSeconds?: number;
  /** Also draw the script's stacks as a track in Chrome's Performance panel. Default false. */
  devtools?: boolean;
}

export interface MemorySessionOptions extends SessionOptions {
  /** Beyond this many MiB of trace, samples are dropped and counted. Default 256. */
  bufferMB?: number;
  sink?: undefined;
  keepSeconds?: undefined;
  everySeconds?: undefined;
}

export interface RingSessionOptions extends SessionOptions {
  /** How much of the past to keep, from 0.1. A snapshot may hold up to a tenth more. */
  keepSeconds: number;
  /** The ring's fixed size in MiB, from 0.25. When it is full it keeps less time. Default 8. */
  bufferMB?: number;
  sink?: undefined;
  everySeconds?: undefined;
}

export interface StreamingSessionOptions extends SessionOptions {
  /**
   * Receives the trace piece by piece, about twice a second, and may keep the pieces. It runs in
   * the middle of the script, so it cannot call into the script; it may stop the session. A piece
   * for which it throws is offered again later.
   */
  sink: (bytes: Uint8Array<ArrayBuffer>) => void;
  keepSeconds?: undefined;
  everySeconds?: undefined;
}

export interface ContinuousSessionOptions extends SessionOptions {
  /** How long each trace is, from 0.01. */
  everySeconds: number;
  /**
   * Receives each whole trace, and may keep it. It runs between calls of the script, unless one call
   * goes on and on: then it runs inside that, and cannot call into the script. If it throws or
   * rejects, there is a warning, and recording goes on.
   */
  onTrace: (bytes: Uint8Array<ArrayBuffer>) => unknown;
  /** A trace that has grown by this many MiB is handed over early. From 0.01. Default 4. */
  bufferMB?: number;
  /**
   * Also describe Lua's compiled code in every trace, for `report --jit` and `pgo create`. That can
   * double their size. Default false, or true for a Lua with `branchRecords`.
   */
  debugInfo?: boolean;
  sink?: undefined;
  keepSeconds?: undefined;
}

export interface CollectOptions extends MemorySessionOptions {
  /** Default 60. */
  durationSeconds?: number;
  /** In a page, only return the trace, and do not also offer it as a download. */
  skipDownload?: boolean;
  /** The name of the download. Default `samplepoint.nettrace`. */
  fileName?: string;
}

export interface MetricsOptions extends Pick<CollectOptions, "durationSeconds" | "skipDownload"> {
  /** How often the counters are read, from 0.01 to 86400. Default 1. */
  intervalSeconds?: number;
  /** Beyond this many MiB of trace, values are dropped and counted. Default 256. */
  bufferMB?: number;
  /** The name of the download. Default `samplepoint-metrics.nettrace`. */
  fileName?: string;
}

export interface Session<Result = Uint8Array<ArrayBuffer>> {
  /** Ends the session. Calling it again returns the same. It works even after a wasm trap. */
  stop(): Result;
  /** How many events were dropped, or were still refused by the sink at the stop. */
  readonly lostEvents: number;
}

/** Its `stop()` hands over the last trace. */
export interface ContinuousSession extends Session<undefined> {
  /** Hands over the open trace now, and begins the next. Inside `onTrace`, and after the stop, it does nothing. */
  flush(): void;
}

export interface SlowFrame {
  /** A snapshot that ends with the frame, whose samples have the label `frame=<frameNumber>`. */
  readonly trace: Uint8Array<ArrayBuffer>;
  readonly frameMs: number;
  /** The first frame is 1. */
  readonly frameNumber: number;
}

export interface FrameWatchOptions {
  /** A frame that takes longer is slow. */
  budgetMs: number;
  /** After one slow frame, others are passed over for this long. Default 5. */
  cooldownSeconds?: number;
  onSlowFrame: (frame: SlowFrame) => void;
}

/** Runs and times the synchronous work of one frame, and returns its result. */
export type FrameRunner = <Result>(work: () => Result) => Result;

export interface RingSession extends Session {
  /** A whole .nettrace of the last seconds. The session goes on. After the stop it is `stop()`. */
  snapshot(): Uint8Array<ArrayBuffer>;
  /** Takes a snapshot whenever a frame runs over its budget. */
  watchFrames(options: FrameWatchOptions): FrameRunner;
}

/**
 * Where .NET's tools can reach a module. `true` is the socket that they find by process id.
 * `listen` is a socket of your choice, and `connect` one on which a tool listens. In a page,
 * `connect` is the ws:// URL of `samplepoint bridge`.
 * With `suspend`, opening waits until a tool has attached and lets the program begin.
 */
export type DiagnosticsOptions =
  | true
  | { listen: string; connect?: undefined; suspend?: boolean }
  | { connect: string; listen?: undefined; suspend?: boolean };

export interface Diagnostics {
  /** Ends the traces of the tools that came this way, and lets no more come. Twice is harmless. */
  close(): void;
}

export type Labels = Readonly<Record<string, string | number | boolean>>;

export interface Profiler {
  /** Starts recording into memory: `stop()` returns a whole .nettrace. Up to 64 may run at once. */
  start(options?: MemorySessionOptions): Session;
  /** Starts recording into `sink`. */
  start(options: StreamingSessionOptions): Session<undefined>;
  /** Starts recording into a ring buffer, which can be left on. */
  start(options: RingSessionOptions): RingSession;
  /** Starts recording one whole trace after another, which can be left on. */
  start(options: ContinuousSessionOptions): ContinuousSession;
  /** Records for a while and returns the .nettrace. In a page it is also offered as a download. */
  collectCpuSamples(options?: CollectOptions): Promise<Uint8Array<ArrayBuffer>>;
  /**
   * The objects that are in use and what holds each, as a .heapsnapshot for Chrome's DevTools. It
   * covers every Lua state and QuickJS runtime of the module, and throws for any other runtime.
   */
  heapSnapshot(): Uint8Array<ArrayBuffer>;
  /** Lets dotnet-trace and its kin attach, until it is closed. It keeps no process alive. */
  openDiagnostics(options?: DiagnosticsOptions): Promise<Diagnostics>;
  /** The same for counters, in a trace with no stacks. `samplepoint/trace` reads them from it. */
  collectMetrics(options?: MetricsOptions): Promise<Uint8Array<ArrayBuffer>>;
  /**
   * Labels every sample from now on, so that a report can be filtered by it; `undefined` removes
   * the label. Up to 16 may be set. Like the next two, it does nothing in the plain build.
   */
  setLabel(key: string, value: string | number | boolean | undefined): void;
  /** Names this moment, at which a report can begin or end. */
  mark(name: string): void;
  /** Records a quantity's value at this moment. */
  setCounter(name: string, value: number): void;
  /**
   * Runs `work` with up to 16 labels, and returns its result. They follow the coroutines and promise
   * jobs that it starts in the guest, and win over `setLabel`, the script's included. Calls nest.
   * An async `work` is labelled up to its first `await`; what the guest began by then stays labelled.
   * In the plain build it only runs `work`.
   */
  withLabels<Result>(labels: Labels, work: () => Result): Result;
}
