import { randomInt } from "node:crypto";
import { outputOf } from "./commands.js";
import type { Configuration } from "./configurations.js";
import type { Program } from "./programs.js";
import { Timings } from "./timings.js";

export interface Plan {
  readonly rounds: number;
  readonly programs: readonly Program[];
  readonly configurations: readonly Configuration[];
}

function shuffled<Item>(items: readonly Item[]): Item[] {
  const result: Item[] = [];
  for (const item of items) {
    result.splice(randomInt(result.length + 1), 0, item);
  }
  return result;
}

/** A program's configurations run back to back, so that a drift in speed cancels in the ratio. */
export function runRounds(plan: Plan, traceFile: string): Timings {
  const timings = new Timings();
  for (let round = 1; round <= plan.rounds; round++) {
    console.error(`round ${round} of ${plan.rounds}`);
    for (const program of shuffled(plan.programs)) {
      for (const configuration of shuffled(plan.configurations)) {
        const output = outputOf(configuration.command(program, traceFile));
        timings.add(program.name, configuration.name, output);
      }
    }
  }
  return timings;
}
