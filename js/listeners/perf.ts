// Drives the `perf` command.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import type { Duplex } from "node:stream";
import { UserError, describeSystemError } from "../base/node/errors.js";

export type CallGraph = "fp" | "dwarf";

/** Just off a round number, so as not to fall into step with the program. */
const SAMPLES_PER_SECOND = "999";

/** perf's own 8 KiB of stack do not reach from Lua down to Node's `main`. */
const CALL_GRAPHS: Readonly<Record<CallGraph, string>> = { fp: "fp", dwarf: "dwarf,32768" };

const CONTROL_DESCRIPTOR = 3;

const INSTALL_PERF = "Install perf 5.10 or later (on Debian, linux-perf)";

function cannotRun(error: unknown): UserError {
  return new UserError(`cannot run perf: ${describeSystemError(error)}. ${INSTALL_PERF}`);
}

/** One line, from all that perf has printed. */
function explain(stderr: string, signal: string | null): string {
  if (/paranoid|No permission to enable|Operation not permitted/i.test(stderr)) {
    return (
      "it is not allowed to. Run `sudo sysctl kernel.perf_event_paranoid=2`, " +
      "and in a container add the capability PERFMON"
    );
  }
  if (/No space left|quota exceeded|File too large/i.test(stderr) || signal === "SIGXFSZ") {
    return "there is no room for its file. Free some space, or choose another place with -o";
  }
  if (/mapping pages/i.test(stderr)) {
    return "it may not lock enough memory. Raise kernel.perf_event_mlock_kb with sysctl";
  }
  const isProgress = /^(\[ perf|Events (en|dis)abled|Error:$|$)/;
  const line = stderr.split("\n").find((each) => !isProgress.test(each.trim()));
  return `${line?.trim() ?? `it ended early (${signal ?? "no signal"})`}. ${INSTALL_PERF}`;
}

export function checkPerfIsInstalled(): void {
  const { error } = spawnSync("perf", ["--version"], { stdio: "ignore" });
  if (error !== undefined) {
    throw cannotRun(error);
  }
}

/**
 * `perf record`, attached to this process. Were the script perf's child, perf would kill it when
 * the disk is full.
 */
export class PerfSession {
  readonly #perf: ChildProcess;
  readonly #closed: Promise<unknown>;
  #stderr = "";

  private constructor(path: string, callGraph: CallGraph) {
    const what = ["--event=cpu-clock", `--freq=${SAMPLES_PER_SECOND}`, `--pid=${process.pid}`];
    const how = ["--clockid=mono", `--call-graph=${CALL_GRAPHS[callGraph]}`, "--no-buildid"];
    const when = ["--delay=-1", `--control=fd:${CONTROL_DESCRIPTOR},${CONTROL_DESCRIPTOR}`];
    this.#perf = spawn("perf", ["record", ...what, ...how, ...when, `--output=${path}`], {
      stdio: ["ignore", "ignore", "pipe", "pipe"],
      detached: true, // Ctrl-C is the script's. perf ends by itself if this process dies
    });
    this.#perf.stderr?.on("data", (bytes: Buffer) => (this.#stderr += bytes.toString()));
    this.#closed = once(this.#perf, "close").catch((error: unknown) => {
      throw cannotRun(error);
    });
  }

  /** Returns once samples are being taken. */
  static async start(path: string, callGraph: CallGraph): Promise<PerfSession> {
    const session = new PerfSession(path, callGraph);
    const control = session.#perf.stdio[CONTROL_DESCRIPTOR] as Duplex;
    control.on("error", () => undefined).write("enable\n"); // perf's own message says more
    const isAcknowledged = new Promise((resolve) => control.once("data", () => resolve(true)));
    if (!(await Promise.race([isAcknowledged, session.#closed.then(() => false)]))) {
      throw session.#failure();
    }
    return session;
  }

  /** Throws a UserError unless the file is whole. */
  async stop(): Promise<void> {
    this.#perf.kill("SIGINT");
    await this.#closed;
    const hasEndedWell = this.#perf.exitCode === 0 || this.#perf.signalCode === "SIGINT";
    if (!hasEndedWell || /failed to write/i.test(this.#stderr)) {
      throw this.#failure();
    }
  }

  #failure(): UserError {
    return new UserError(`perf cannot record: ${explain(this.#stderr, this.#perf.signalCode)}`);
  }
}

/** `cacheFolder` keeps a copy of each function out of the user's ~/.debug. */
export function injectGeneratedCode(input: string, output: string, cacheFolder: string): void {
  const args = ["inject", "--jit", `--input=${input}`, `--output=${output}`];
  const { error, status, signal, stderr } = spawnSync(
    "perf",
    ["--buildid-dir", cacheFolder, ...args],
    { stdio: ["ignore", "ignore", "pipe"], encoding: "utf8", maxBuffer: Infinity },
  );
  if (error !== undefined) {
    throw cannotRun(error);
  }
  if (status !== 0) {
    throw new UserError(`perf cannot add the generated code: ${explain(stderr, signal)}`);
  }
}
