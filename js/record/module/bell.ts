// The thread that says when to sample, in Node. src/core/sampler/bell.c has the method.
import type * as Files from "node:fs";
import type * as Threads from "node:worker_threads";
import { importUnbundled, isNode } from "./wasm-file.js";

/** Each takes about 10 MB. A module that gets none goes by its fuel. */
const MOST_THREADS = 4;
/** So that starting them takes about 2% of a core at most, however many sessions come and go. */
const MS_PER_START = 1500;

/** From src/hosts/emscripten/platform.js. */
export interface BellRequest {
  readonly memory: ArrayBufferLike;
  /** Of a `spi_bell_board`. */
  readonly boardAddress: number;
  readonly ceilingAddress: number;
  /** What to take off `process.hrtime` for the module's clock. */
  readonly originMs: number;
}

interface BellData extends BellRequest {
  readonly ticket: number;
  readonly runningThreads: Int32Array;
}

/** Runs as text in the Worker, which a bundler cannot lose. So it may use nothing around it. */
function strikeUntilLetGo(data: BellData): void {
  const [TICKET, INTERVAL_MS, STRUCK_MS, LATE_MS, HAS_ENDED] = [0, 1, 2, 3, 4];
  const MS_PER_NS = 1e-6;
  const PUNCTUAL_MS = 0.3;
  const LONGEST_UNANSWERED_MS = 2000;

  const board = new Float64Array(data.memory, data.boardAddress, HAS_ENDED + 1);
  const ceiling = new Uint32Array(data.memory, data.ceilingAddress, 1);
  const neverSignalled = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const intervalMs = board[INTERVAL_MS] ?? 0;
  let nowMs = Number(process.hrtime.bigint()) * MS_PER_NS - data.originMs;
  let [dueMs, answeredMs] = [nowMs, nowMs];
  for (let hasEnded = false; !hasEnded;) {
    dueMs += intervalMs * (0.5 + Math.random());
    Atomics.wait(neverSignalled, 0, 0, dueMs - nowMs);
    nowMs = Number(process.hrtime.bigint()) * MS_PER_NS - data.originMs;
    if (board[TICKET] !== data.ticket) {
      break;
    }
    if (nowMs - dueMs > PUNCTUAL_MS) {
      board[LATE_MS] = (board[LATE_MS] ?? 0) + nowMs - dueMs;
      dueMs = nowMs;
    }
    // The thread must not keep the memory of a module that its app has dropped.
    answeredMs = ceiling[0] === 0 ? answeredMs : nowMs;
    hasEnded = nowMs - answeredMs > LONGEST_UNANSWERED_MS;
    board[HAS_ENDED] = Number(hasEnded);
    board[STRUCK_MS] = nowMs;
    Atomics.store(ceiling, 0, 0);
  }
  Atomics.sub(data.runningThreads, 0, 1);
}

/** Starts the bells of all modules of this thread. */
export class Bells {
  static #instance: Bells | undefined;

  readonly #Worker: typeof Threads.Worker;
  readonly #readFile: typeof Files.readFileSync;
  readonly #runningThreads = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  #startsPaidUntilMs = 0;

  private constructor({ Worker }: typeof Threads, { readFileSync }: typeof Files) {
    this.#Worker = Worker;
    this.#readFile = readFileSync;
  }

  /** Undefined on a host that is not Node, or has no shared memory. */
  static async find(): Promise<Bells | undefined> {
    if (!isNode() || typeof SharedArrayBuffer === "undefined") {
      return undefined;
    }
    const threads = (await importUnbundled("node:worker_threads")) as typeof Threads;
    const files = (await importUnbundled("node:fs")) as typeof Files;
    return (Bells.#instance ??= new Bells(threads, files));
  }

  /** Returns whether a thread is on its way. It is called in the middle of a script. */
  readonly start = (request: BellRequest): boolean => {
    const nowMs = performance.now();
    const isAffordable = this.#startsPaidUntilMs - nowMs < MOST_THREADS * MS_PER_START;
    if (!isAffordable || Atomics.load(this.#runningThreads, 0) >= MOST_THREADS) {
      return false;
    }
    this.#startsPaidUntilMs = Math.max(this.#startsPaidUntilMs, nowMs) + MS_PER_START;
    try {
      this.#startThread(request);
    } catch {
      return false; // as under Node's permission model
    }
    Atomics.add(this.#runningThreads, 0, 1);
    return true;
  };

  /** How often this thread has slept, which only Linux tells. Otherwise NaN. */
  readonly countSleeps = (): number => {
    try {
      const status = this.#readFile("/proc/thread-self/status", "utf8");
      return Number(/^voluntary_ctxt_switches:\s*(\d+)/m.exec(status)?.[1]);
    } catch {
      return NaN;
    }
  };

  #startThread(request: BellRequest): void {
    const [ticket = 0] = new Float64Array(request.memory, request.boardAddress, 1);
    const workerData: BellData = { ...request, ticket, runningThreads: this.#runningThreads };
    const source = `(${String(strikeUntilLetGo)})(require("node:worker_threads").workerData)`;
    // With none of the app's preloaded code, and with its streams left alone.
    const apart = { execArgv: [], env: {}, stdout: true, stderr: true };
    new this.#Worker(source, { eval: true, workerData, ...apart })
      .on("error", () => Atomics.sub(this.#runningThreads, 0, 1))
      .unref();
  }
}
