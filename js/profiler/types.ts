export interface SessionOptions {
  /** The mean time between samples, from 0.01 to 60000. Default 1. */
  intervalMs?: number;
  /** Which functions to show, such as `"C:game.lua,-F:log*"`. Default all. */
  callspec?: string;
}

export interface MemorySessionOptions extends SessionOptions {
  /** Beyond this many MiB of trace, samples are dropped and counted. Default 256. */
  bufferMB?: number;
  sink?: undefined;
}

export interface StreamingSessionOptions extends SessionOptions {
  /**
   * Receives the trace piece by piece, about twice a second, and may keep the pieces. It runs in
   * the middle of the script, so it cannot call into the script; it may stop the session. A piece
   * for which it throws is offered again later.
   */
  sink: (bytes: Uint8Array<ArrayBuffer>) => void;
}

export interface CollectOptions extends MemorySessionOptions {
  /** Default 60. */
  durationSeconds?: number;
  /** In a page, only return the trace, and do not also offer it as a download. */
  skipDownload?: boolean;
  /** The name of the download. Default `samplepoint.nettrace`. */
  fileName?: string;
}

export interface Session<Result = Uint8Array<ArrayBuffer>> {
  /** Ends the recording. Calling it again returns the same. It works even after a wasm trap. */
  stop(): Result;
  /** How many events were dropped, or were still refused by the sink at the stop. */
  readonly lostEvents: number;
}

export interface Profiler {
  /** Starts recording into memory: `stop()` returns a whole .nettrace. Up to 64 may run at once. */
  start(options?: MemorySessionOptions): Session;
  /** Starts recording into `sink`. */
  start(options: StreamingSessionOptions): Session<undefined>;
  /** Records for a while and returns the .nettrace. In a page it is also offered as a download. */
  collectCpuSamples(options?: CollectOptions): Promise<Uint8Array<ArrayBuffer>>;
}
