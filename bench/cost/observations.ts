// Where the engine happens to put a build's machine code moves its time by several percent, for as
// long as the process lives. So each observation of the builds has a process of its own.
import { fileURLToPath } from "node:url";
import { outputOf } from "./commands.js";
import { shuffled } from "./rounds.js";
import { type Side, timeInTurns, type Times, warmUp } from "./turns.js";

const TURNS = { steps: 1, rounds: 15 };

/** Each time, runs `runner` with `args` and then the builds, in another order. */
export function timeInProcesses<Build extends string>(
  runner: URL,
  args: readonly string[],
  builds: readonly Build[],
  count: number,
): Times<Build>[] {
  const command = [process.execPath, ...process.execArgv, fileURLToPath(runner), ...args] as const;
  return Array.from(
    { length: count },
    () => JSON.parse(outputOf([...command, ...shuffled(builds)])) as Times<Build>,
  );
}

/** The runner's half. */
export async function printObservation(
  builds: readonly string[],
  open: (build: string) => Promise<Side>,
): Promise<void> {
  const sides: Record<string, Side> = {};
  for (const build of builds) {
    sides[build] = await open(build);
  }
  warmUp(Object.values(sides).map((side) => side.bind(undefined, 0)));
  console.log(JSON.stringify(timeInTurns(sides, TURNS)));
}
