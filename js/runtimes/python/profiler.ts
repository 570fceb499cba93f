import type { Lifeline } from "../../record/module/lifeline.js";
import { ModuleProfiler } from "../../record/profiler.js";
import type {
  CollectOptions,
  ContinuousSession,
  ContinuousSessionOptions,
  Labels,
  MemorySessionOptions,
  Profiler,
  RingSession,
  RingSessionOptions,
  Session,
  SessionOptions,
  StreamingSessionOptions,
} from "../../record/sessions/types.js";
import { Adapter } from "./adapter.js";
import { installAppModule } from "./app-module.js";
import { Clock, type Core, loadCore } from "./core.js";
import { Interpreter, type Pyodide, UnknownBuild } from "./cpython/interpreter.js";
import { findLayout } from "./cpython/layout.js";
import type { Files } from "./functions.js";
import { PythonLifeline } from "./lifeline.js";

export interface AttachSettings {
  readonly wasmUrl?: URL | string;
  /** In milliseconds. */
  readonly now?: () => number;
  readonly files?: Files;
}

export interface Attachment {
  readonly profiler: Profiler;
  readonly core: Core;
  readonly adapter: Adapter;
}

export const NO_ALLOCATIONS = "allocations cannot be sampled in Python: use its tracemalloc module";

function refuseAllocations(options: SessionOptions | undefined): void {
  if (options?.allocations ?? options?.allocationIntervalBytes !== undefined) {
    throw new Error(NO_ALLOCATIONS);
  }
}

class PythonProfiler extends ModuleProfiler {
  readonly #adapter: Adapter;
  readonly #clock: Clock;
  readonly #lifeline: Lifeline;

  constructor(core: Core, lifeline: Lifeline, adapter: Adapter, clock: Clock) {
    super({
      module: core,
      lifeline,
      name: "python",
      perfHint: "attachPyodide",
      checkOpen() {
        if (lifeline.isDead) {
          throw new Error("the profiler has crashed", { cause: lifeline.causeOfDeath });
        }
      },
    });
    this.#adapter = adapter;
    this.#clock = clock;
    this.#lifeline = lifeline;
  }

  override start(options?: MemorySessionOptions): Session;
  override start(options: StreamingSessionOptions): Session<undefined>;
  override start(options: RingSessionOptions): RingSession;
  override start(options: ContinuousSessionOptions): ContinuousSession;
  override start(options?: SessionOptions): Session<unknown> {
    refuseAllocations(options);
    return super.start(options);
  }

  override async collectCpuSamples(options?: CollectOptions): Promise<Uint8Array<ArrayBuffer>> {
    refuseAllocations(options);
    return super.collectCpuSamples(options);
  }

  override heapSnapshot(): never {
    throw new Error("Python's objects cannot be listed: use its tracemalloc and gc modules");
  }

  override withLabels<Result>(labels: Labels, work: () => Result): Result {
    // The first is an error that `super` names, and in the second Python cannot run.
    if (typeof work !== "function" || this.#lifeline.isInCallout) {
      return super.withLabels(labels, work);
    }
    if (this.#adapter.labels.isInUse) {
      this.#adapter.labels.follow(this.#clock.latest);
    }
    return super.withLabels(labels, () => this.#adapter.labels.lend(work));
  }
}

function kill(lifeline: Lifeline, cause: unknown): void {
  try {
    lifeline.enter(() => {
      throw cause;
    });
  } catch {
    console.warn("samplepoint: the profiler has crashed, so its recordings end here:", cause);
  }
}

function attachCore(
  pyodide: Pyodide,
  core: Core,
  clock: Clock,
  settings: AttachSettings,
): Attachment {
  const python = new Interpreter(pyodide);
  const lifeline = new PythonLifeline(python);
  const adapter = new Adapter({
    python,
    layout: findLayout(python),
    core,
    clock,
    files: settings.files ?? { name: (path) => path, read: () => undefined },
    onFailure: (error) => kill(lifeline, error),
  });
  lifeline.onDeath(() => adapter.remove());
  core.samplepointPython = adapter;
  const start = core._sp_js_start.bind(core);
  core._sp_js_start = (...args) => {
    adapter.prepare();
    return start(...args);
  };
  const setPolling = core._sp_js_set_polling.bind(core);
  core._sp_js_set_polling = (isWanted) => {
    setPolling(isWanted);
    adapter.setPolling(isWanted);
  };

  const profiler = new PythonProfiler(core, lifeline, adapter, clock);
  installAppModule(pyodide, profiler);
  return { profiler, core, adapter };
}

export async function attach(pyodide: Pyodide, settings: AttachSettings = {}): Promise<Attachment> {
  const clock = new Clock(settings.now);
  const core = await loadCore(clock, settings.wasmUrl);
  try {
    return attachCore(pyodide, core, clock, settings);
  } catch (cause) {
    if (!(cause instanceof UnknownBuild)) {
      throw cause;
    }
    const reason = `${cause.message}. It is known to work with 0.28, 0.29 and 314`;
    throw new UnknownBuild(`samplepoint cannot profile Pyodide ${pyodide.version}: ${reason}`);
  }
}
