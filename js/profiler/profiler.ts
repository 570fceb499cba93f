import type { EmscriptenModule } from "../host/emscripten.js";
import type { Lifeline } from "../host/lifeline.js";
import { type Destination, memoryDestination, sinkDestination } from "./destinations.js";
import { offerDownload } from "./download.js";
import { hasProfiler } from "./exports.js";
import { checkNumber, checkOptional, checkOptionNames } from "./options.js";
import { Recorder, type RecordingTotals } from "./recorder.js";
import type {
  CollectOptions,
  MemorySessionOptions,
  Profiler,
  Session,
  SessionOptions,
  StreamingSessionOptions,
} from "./types.js";

const BYTES_PER_MB = 1024 * 1024;
const MAX_BUFFER_MB = 2000;
/** Timers overflow beyond 2^31 ms. */
const MAX_DURATION_SECONDS = 2_000_000;
const IDLE_FLUSH_MS = 1000;

const SESSION_OPTIONS = ["intervalMs", "callspec", "bufferMB"];
const START_OPTIONS = [...SESSION_OPTIONS, "sink"];
const COLLECT_OPTIONS = [...SESSION_OPTIONS, "durationSeconds", "skipDownload", "fileName"];

export interface ProfiledRuntime {
  readonly module: EmscriptenModule;
  readonly lifeline: Lifeline;
  /** How viewers label the process. */
  readonly name: string;
  /** How a user asks for the build that has the profiler. */
  readonly perfHint: string;
  /** Throws if the runtime is closed or dead. */
  checkOpen(): void;
}

/** The profiler API over any module, whichever language runs in it. */
export class ModuleProfiler implements Profiler {
  readonly #runtime: ProfiledRuntime;
  readonly #recorder: Recorder | undefined;
  readonly #running = new Set<Session<unknown>>();

  constructor(runtime: ProfiledRuntime) {
    const { module, lifeline } = runtime;
    this.#runtime = runtime;
    this.#recorder = hasProfiler(module) ? new Recorder(module, lifeline) : undefined;
    lifeline.onDeath(() => {
      ModuleProfiler.stopAll(this);
    });
  }

  /** Static, so that it is no part of what users see. */
  static stopAll(profiler: ModuleProfiler): void {
    for (const session of profiler.#running) {
      session.stop();
    }
  }

  start(options?: MemorySessionOptions): Session;
  start(options: StreamingSessionOptions): Session<undefined>;
  start(options: MemorySessionOptions | StreamingSessionOptions = {}): Session<unknown> {
    checkOptionNames(options, START_OPTIONS);
    checkOptional("sink", options.sink, "function");
    return options.sink === undefined
      ? this.#start(options, memoryFor(options))
      : this.#start(options, sinkDestination(options.sink, this.#runtime.lifeline));
  }

  async collectCpuSamples(options: CollectOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    checkOptionNames(options, COLLECT_OPTIONS);
    const { durationSeconds = 60, skipDownload = false } = options;
    checkNumber("durationSeconds", durationSeconds, 0, MAX_DURATION_SECONDS);
    checkOptional("fileName", options.fileName, "string");

    const destination = memoryFor(options);
    await new Promise<void>((resolve) => {
      const session = this.#start(options, destination, () => {
        clearTimeout(timer);
        resolve();
      });
      const timer = setTimeout(() => session.stop(), durationSeconds * 1000);
    });
    if (!skipDownload) {
      offerDownload(destination.result(), options.fileName ?? "samplepoint.nettrace");
    }
    return destination.result();
  }

  #start<Result>(
    options: SessionOptions,
    destination: Destination<Result>,
    onStop?: () => void,
  ): Session<Result> {
    if (this.#recorder === undefined) {
      throw new Error(
        `this build has no profiler: use ${this.#runtime.perfHint}, ` +
          "which loads the SAMPLEPOINT_PERF build",
      );
    }
    this.#runtime.checkOpen();
    const { intervalMs, callspec } = options;
    const recording = this.#recorder.start({ intervalMs, callspec }, this.#runtime.name, (bytes) =>
      destination.write(bytes),
    );

    // An idle guest takes no samples, which would leave its last ones waiting.
    const flusher = setInterval(() => {
      recording.flush();
    }, IDLE_FLUSH_MS);
    (flusher as { unref?: () => void }).unref?.();

    const session: Session<Result> = {
      stop: () => {
        if (this.#running.delete(session)) {
          destination.prepareToEnd();
          recording.stop(warnOfLosses);
          clearInterval(flusher);
          onStop?.();
        }
        return destination.result();
      },
      get lostEvents() {
        return recording.totals().lostEvents;
      },
    };
    this.#running.add(session);
    return session;
  }
}

function memoryFor({ bufferMB = 256 }: MemorySessionOptions): Destination<Uint8Array<ArrayBuffer>> {
  return memoryDestination(checkNumber("bufferMB", bufferMB, 0, MAX_BUFFER_MB) * BYTES_PER_MB);
}

function warnOfLosses({ lostEvents }: RecordingTotals): void {
  if (lostEvents > 0) {
    console.warn(`samplepoint: ${String(lostEvents)} events were lost`);
  }
}
