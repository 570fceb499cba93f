// Runs a program under the oracle and a session at once, and counts what each saw.
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import type { ProfilerModule } from "../../js/record/module/exports.js";
import { Lifeline } from "../../js/record/module/lifeline.js";
import { CoreSessions } from "../../js/record/sessions/core-sessions.js";
import { readProfile } from "../../js/trace/index.js";
import { inSteps } from "../cost/clock.js";
import type { Engine, LoadedProgram } from "./engines.js";
import { NativeStacks } from "./native-stacks.js";
import { type Addon, readCode, readSignals, type Signal } from "./native.js";
import type { Naming } from "./rows.js";

// So that an address means one function for a whole run.
setFlagsFromString("--no-wasm-code-gc");

/** The runtime has no frame for it. */
const PROMISE_JOB = "<promise job>";

const SHORTEST_STALL_MS = 3;
/** A sample ends at deadlines, and a gap at signals. */
const STALL_MARGIN_MS = 2;

export interface Settings {
  readonly seconds: number;
  readonly intervalMs: number;
  /** The profiler's clock moves in steps of this, unless it is 0. */
  readonly clockStepMs: number;
}

/** Self time by row. A bracketed frame, such as [gc], counts as its caller. */
export interface Observation {
  /** In signals. */
  readonly truth: Map<string, number>;
  /** Those of the signals that came outside timed work. */
  readonly metered: Map<string, number>;
  /** Those that came while a frame was being pushed or popped. */
  readonly calling: Map<string, number>;
  /** The same signals, by the function on the other side of that call. */
  readonly callingAcross: Map<string, number>;
  readonly reportedMs: Map<string, number>;
}

/** A module takes the profiler's clock as it loads, and the script's at each reading. */
async function withClockStep(
  stepMs: number,
  load: () => Promise<LoadedProgram>,
): Promise<LoadedProgram> {
  // Any stand-in for the clock leaves a session without its bell.
  if (stepMs > 0) {
    performance.now = inSteps(performance.now.bind(performance), stepMs);
  }
  try {
    return await load();
  } finally {
    Reflect.deleteProperty(performance, "now");
  }
}

function addTo(amounts: Map<string, number>, row: string, amount: number): void {
  amounts.set(row, (amounts.get(row) ?? 0) + amount);
}

function countSignals(
  signals: Iterable<Signal>,
  stacks: NativeStacks,
  naming: Naming,
): Omit<Observation, "reportedMs"> {
  const counts = {
    truth: new Map(),
    metered: new Map(),
    calling: new Map(),
    callingAcross: new Map(),
  };
  for (const { current, across, addresses, isTimed } of signals) {
    const frameRow = naming.ofSeen(current);
    if (frameRow === null) {
      continue;
    }
    const row = stacks.innermostRow(addresses, frameRow);
    addTo(counts.truth, row, 1);
    addTo(counts.metered, row, isTimed ? 0 : 1);
    if (stacks.isCalling(addresses)) {
      addTo(counts.calling, row, 1);
      addTo(counts.callingAcross, stacks.innermostRow(addresses, naming.ofSeen(across) ?? row), 1);
    }
  }
  return counts;
}

/** No signal comes while the system runs something else, so the sample of such a stall is left out. */
function selfTimes(
  trace: Uint8Array,
  naming: Naming,
  signals: readonly Signal[],
): Map<string, number> {
  const stallsMs = signals.map(({ gapMs }) => gapMs).filter((ms) => ms > SHORTEST_STALL_MS);
  const times = new Map<string, number>();
  const [samples = []] = readProfile(trace, { timeline: true }).timeline?.values() ?? [];
  for (const { stack, ms } of samples) {
    const stall = stallsMs.findIndex(
      (stallMs) => ms > SHORTEST_STALL_MS && Math.abs(ms - stallMs) < STALL_MARGIN_MS,
    );
    const leaf = stack.locations.findLast(({ frame }) => frame.kind !== "bracketed");
    if (stall >= 0) {
      stallsMs.splice(stall, 1);
    } else if (leaf !== undefined && leaf.frame.name !== PROMISE_JOB) {
      addTo(times, naming.ofFrame(leaf.frame), ms);
    }
  }
  return times;
}

export async function observe(
  addon: Addon,
  engine: Engine,
  script: string,
  { seconds, intervalMs, clockStepMs }: Settings,
): Promise<Observation> {
  const program = await withClockStep(clockStepMs, () => engine.load(script, seconds));
  const module = program.module as ProfilerModule & { _spi_lmf_head: number; _sp_fuel: number };
  const pieces: Uint8Array[] = [];
  const session = new CoreSessions(module, new Lifeline()).start({ intervalMs }, script, (bytes) =>
    Boolean(pieces.push(bytes.slice())),
  );

  addon.start(module.samplepointHeap(), module._spi_lmf_head, module._sp_fuel);
  const naming = program.run();
  const stopped = addon.stop();
  session.stop();
  const signals = [...readSignals(stopped)];
  await setImmediate();

  const trace = Buffer.concat(pieces);
  const stacks = new NativeStacks(readCode(addon.takeCode()), trace, naming);
  return {
    ...countSignals(signals, stacks, naming),
    reportedMs: selfTimes(trace, naming, signals),
  };
}
