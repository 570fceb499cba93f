import { accessSync, constants, statSync } from "node:fs";
import { dirname } from "node:path";
import type { Readable } from "node:stream";
import { CommandError, type Provider } from "../collect/commands.js";
import { type RemoteSession, startRemoteSession } from "../collect/remote-session.js";
import { EventReader, TraceFormatError } from "../trace/index.js";
import type { Target } from "./collect-target.js";
import { CliError, describeSystemError, isSystemError } from "./errors.js";
import { ExitCode } from "./exit-codes.js";
import { announceTrace } from "./file-recording.js";
import { warn, writeOutput } from "./output.js";

/** After this long without an answer, the user is told what we are waiting for. */
const PATIENCE_MS = 3000;
const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

export interface RecordingPlan {
  readonly path: string;
  /** Undefined for no limit. */
  readonly seconds: number | undefined;
}

/** Before any waiting, and without emptying a file that is there. */
function checkWritable(path: string): void {
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory()) {
      throw new Error("it is a directory");
    }
    accessSync(existing ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw new CliError(`cannot write ${path}: ${describeSystemError(error)}`);
  }
}

/** A connection that breaks ends the trace early, and what has come is still worth keeping. */
async function* piecesOf(trace: Readable): AsyncGenerator<Buffer> {
  try {
    yield* trace as AsyncIterable<Buffer>;
  } catch {
    // The reader finds that the trace has no end, and the user hears of it then.
  }
}

async function save(trace: Readable, path: string): Promise<void> {
  let samples = 0;
  const reader = new EventReader(({ type }) => {
    samples += type.role === "sample" ? 1 : 0;
  });
  async function* checked(): AsyncGenerator<Buffer> {
    for await (const piece of piecesOf(trace)) {
      yield piece;
      reader.push(piece);
    }
  }
  await writeOutput(checked(), path);

  const { truncated, lostEvents } = reader.finish();
  if (samples > 0 || !truncated) {
    announceTrace(path, samples);
  }
  if (truncated) {
    warn("the connection ended before the trace did; it reads up to its last whole block");
  }
  if (lostEvents > 0) {
    warn(`${lostEvents} events were lost`);
  }
}

/** One run of `collect`. The first Ctrl-C asks for the end of the trace, and the second gives up. */
class RemoteRecording {
  readonly #target: Target;
  readonly #abort = new AbortController();
  #running: RemoteSession | undefined;
  #timer: NodeJS.Timeout | undefined;
  wasInterrupted = false;

  constructor(target: Target) {
    this.#target = target;
  }

  readonly interrupt = (): void => {
    this.wasInterrupted = true;
    if (this.#running === undefined) {
      this.drop();
    } else {
      this.#stop();
    }
  };

  async record(providers: readonly Provider[], { path, seconds }: RecordingPlan): Promise<void> {
    const { name, connect } = this.#target;
    this.#unlessAnswered("is still being waited for");
    const session = await startRemoteSession(connect, providers, this.#abort.signal);
    this.#running = session;
    clearTimeout(this.#timer);
    console.error(
      `samplepoint: recording ${name} ${seconds ? `for ${seconds} s` : "until Ctrl-C"}`,
    );

    // A program that has ended, or was never suspended, need not answer.
    session.resume().catch(() => undefined);
    this.#timer = seconds ? setTimeout(() => this.#stop(), seconds * 1000) : undefined;
    await save(session.trace, path);
  }

  drop(): void {
    clearTimeout(this.#timer);
    this.#abort.abort();
  }

  #stop(): void {
    // If the program has ended meanwhile, so has its trace.
    this.#running?.stop().catch(() => undefined);
    this.#running = undefined;
    this.#unlessAnswered("has yet to end the trace");
  }

  #unlessAnswered(complaint: string): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const hint = "it answers once the call that it is in returns, and Ctrl-C gives up";
      console.error(`samplepoint: ${this.#target.name} ${complaint}; ${hint}`);
    }, PATIENCE_MS);
  }
}

/** Records `target` into a file, and returns the exit code. */
export async function recordRemotely(
  target: Target,
  providers: readonly Provider[],
  plan: RecordingPlan,
): Promise<number> {
  checkWritable(plan.path);
  const recording = new RemoteRecording(target);
  STOP_SIGNALS.forEach((signal) => process.on(signal, recording.interrupt));
  try {
    await recording.record(providers, plan);
  } catch (error) {
    const isRemote =
      error instanceof CommandError || error instanceof TraceFormatError || isSystemError(error);
    if (error instanceof CliError || !recording.wasInterrupted) {
      const reason = describeSystemError(error);
      throw isRemote ? new CliError(`cannot record ${target.name}: ${reason}`) : error;
    }
  } finally {
    recording.drop();
    STOP_SIGNALS.forEach((signal) => process.off(signal, recording.interrupt));
  }
  return recording.wasInterrupted ? ExitCode.interrupted : 0;
}
