// Runs a program in the build with the ledger, and reads who paid for what.
import { join, relative } from "node:path";
import { memoryOf, type ProfilerModule } from "../../js/record/module/exports.js";
import { readString } from "../../js/record/module/memory.js";
import { buildTarget, configureWasm } from "../../tools/cmake.js";
import { distFolder } from "../../tools/locations.js";
import { builtinCost, constantCost, type Cost, intrinsicCost, valueOf } from "./cost-sources.js";
import type { Engine } from "./engines.js";

export interface Payment {
  readonly row: string;
  /** Absent if it is not one that is fitted. */
  readonly cost?: Cost;
  readonly fuel: number;
}

/** Returns the name of the build, as a command takes it. */
export async function buildLedger({ runtime }: Engine): Promise<string> {
  const target = `${runtime}-ledger`;
  const build = await configureWasm("perf");
  await buildTarget(build, target);
  return relative(join(distFolder, "wasm"), join(build.folder, "bench-modules", target));
}

/** An expression is a multiple of one constant, perhaps after `CONSTANT +`. */
function splitByConstant(row: string, expression: string, count: number, fuel: number): Payment[] {
  const [, first, rest = ""] = /^\(?(SP[LQ]_COST_\w+)\)? \+ (.*)/.exec(expression) ?? [];
  if (first !== undefined) {
    const fixed = count * valueOf(first);
    return [
      { row, cost: constantCost(first), fuel: fixed },
      ...splitByConstant(row, rest, count, fuel - fixed),
    ];
  }
  const [name, ...others] = expression.match(/SP[LQ]_COST_\w+/g) ?? [];
  return [
    { row, cost: name !== undefined && others.length === 0 ? constantCost(name) : undefined, fuel },
  ];
}

export async function paymentsOf(
  engine: Engine,
  script: string,
  seconds: number,
  build: string,
): Promise<Payment[]> {
  const program = await engine.load(script, seconds, build);
  const naming = program.run();
  const module = program.module as ProfilerModule & { _ledger_text(): number };
  const lines = readString(memoryOf(module), module._ledger_text()).trimEnd().split("\n");

  return lines.flatMap((entry): Payment[] => {
    const [text = "", expression = "", ...numbers] = entry.split("\t");
    const [pointer = 0, line = 0, column = 0, intrinsic = 0, count = 0, fuel = 0] =
      numbers.map(Number);
    const row = naming.ofSeen({ pointer, line, column, text });
    if (row === null) {
      return [];
    }
    if (expression === "intrinsic") {
      return [{ row, cost: intrinsicCost(intrinsic, fuel / count), fuel }];
    }
    return expression === "fixed_cost"
      ? [{ row, cost: builtinCost(text, fuel / count), fuel }]
      : splitByConstant(row, expression, count, fuel);
  });
}
