import { readProfile, summarizeFunctions } from "../../js/trace/index.js";
import type { Machine, MachineFactory } from "./machines.js";
import type { Scenario } from "./scenarios.js";

/** The most that a share may be off, in percentage points. */
export const TOLERANCE = 3;

/** One frame's share of the run, in percent. */
export interface Share {
  readonly frame: string;
  readonly truth: number;
  readonly reported: number;
}

export function errorOf({ truth, reported }: Share): number {
  return Math.abs(reported - truth);
}

export function worstOf(shares: readonly Share[]): Share {
  return shares.reduce((worst, share) => (errorOf(share) > errorOf(worst) ? share : worst));
}

async function runRounds(machine: Machine, scenario: Scenario, seconds: number): Promise<void> {
  if (scenario.timerMs === undefined) {
    await machine.guest.call("run_rounds", seconds, scenario.periodMs && scenario.periodMs / 1000);
    return;
  }
  const end = machine.now() + seconds * 1000;
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- only the ticks matter
  for await (const _tick of machine.timer(scenario.timerMs)) {
    await machine.guest.call("run_each_phase");
    if (machine.now() >= end) {
      return;
    }
  }
}

function trueTimes(machine: Machine, scenario: Scenario, durationMs: number): Map<string, number> {
  const times = new Map(scenario.nearZero?.map((frame) => [frame, 0]));
  let workMs = 0;
  scenario.phases.forEach(({ kind, mostlyIn }, index) => {
    const ms = machine.guest.call("true_ms", index + 1) as number;
    times.set(kind, ms).set(mostlyIn ?? kind, ms);
    workMs += ms;
  });
  return times.set("[idle]", scenario.timerMs === undefined ? 0 : durationMs - workMs);
}

/** Records `seconds` of a scenario, and puts what the trace says beside the truth of that run. */
export async function measure(
  createMachine: MachineFactory,
  scenario: Scenario,
  seconds: number,
  intervalMs = 1,
): Promise<Share[]> {
  const machine = await createMachine(scenario.clockStepMs);
  const { guest } = machine;
  guest.setGlobal("slow_js", (ms: number) => {
    machine.spend(ms);
  });
  await guest.call("plan_phases", scenario.phases);

  const session = guest.profiler.start({ intervalMs });
  const start = machine.now();
  await runRounds(machine, scenario, seconds);
  const durationMs = machine.now() - start;
  const profile = readProfile(session.stop());

  const functions = summarizeFunctions(profile);
  const totalMs = (frame: string): number =>
    functions.find(({ name }) => name === frame || name.startsWith(`${frame} (`))?.totalMs ?? 0;
  const shares = [...trueTimes(machine, scenario, durationMs)].map(([frame, ms]) => {
    return {
      frame,
      truth: (100 * ms) / durationMs,
      reported: (100 * totalMs(frame)) / profile.durationMs,
    };
  });
  guest.close();
  return shares;
}
