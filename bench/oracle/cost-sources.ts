// The costs that can be fitted, and where each stands in the sources.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../../tools/locations.js";

const LUA_CONSTANTS = "lua/hooks/costs.h";
const QUICKJS_CONSTANTS = "quickjs/hooks/costs.h";
const BUILTINS = "lua/adapter/metering.c";
const INTRINSICS = "lua/jit/emit/builtins.c";
const FITTED_BUILTINS = "    /* Fitted, to below the cost of buffered I/O. */\n";

const UNFITTED = [
  // The runtimes' units.
  "INSTRUCTION",
  "CODE_BYTE",
  // The workloads have too few of these.
  "COMPILED_DIVISION",
  "DIVISION_BIT",
  // These pay for loops of many kinds, and decide when to time those.
  "ARGUMENT",
  "BYTE",
  "ELEMENT",
  "TABLE_MOVE",
  "REHASH",
  "SORT_ELEMENT",
  "UNWINDING",
];

/** The ledger knows these by their values, so each has to stay above the one before it. */
export const RISING_COSTS = ["COMPILED_ACCESS", "COMPILED_SEARCH", "SHORTCUT", "HASHING"].map(
  (name) => `SPL_COST_${name}`,
);

export interface Cost {
  readonly name: string;
  readonly value: number;
  readonly most: number;
  readonly write: (value: number) => void;
}

function read(file: string): string {
  return readFileSync(join(projectRoot, "src/runtimes", file), "utf8");
}

function replace(file: string, pattern: RegExp | string, replacement: string): void {
  const text = read(file);
  if (text.search(pattern) < 0) {
    throw new Error(`${file} has nothing like ${String(pattern)}`);
  }
  writeFileSync(join(projectRoot, "src/runtimes", file), text.replace(pattern, replacement));
}

const values = new Map(
  [...(read(LUA_CONSTANTS) + read(QUICKJS_CONSTANTS)).matchAll(/(SP[LQ]_COST_\w+) = (\d+)/g)].map(
    ([, name, value]) => [name, Number(value)],
  ),
);
const intrinsicNames = read("lua/jit/base/intrinsics.h").match(/(?<=^ +)INTRINSIC_\w+/gm) ?? [];

/** As it was when the fitting began. */
export function valueOf(constant: string): number {
  return values.get(constant) ?? NaN;
}

export function constantCost(name: string): Cost | undefined {
  if (UNFITTED.includes(name.slice("SPL_COST_".length))) {
    return undefined;
  }
  const file = name.startsWith("SPL_") ? LUA_CONSTANTS : QUICKJS_CONSTANTS;
  const write = (value: number): void => {
    replace(file, new RegExp(`${name} = \\d+`), `${name} = ${String(value)}`);
  };
  return { name, value: valueOf(name), most: Infinity, write };
}

/** From the cost of buffered I/O upwards, a limit of time is checked after each call. */
export function builtinCost(name: string, value: number): Cost | undefined {
  const most = valueOf("SPL_COST_BUFFERED_IO") - 1;
  const [, prefix, key] = /^(\w+\.|)(\w+)$/.exec(name) ?? [];
  if (prefix === undefined || key === undefined || value > most) {
    return undefined;
  }
  const rule = `    {"${prefix}", "${key}", `;
  const write = (fitted: number): void => {
    const line = `${rule}${String(fitted)}},\n`;
    if (read(BUILTINS).includes(rule)) {
      replace(BUILTINS, new RegExp(`${rule.replace("{", "\\{")}.*\n`), line);
    } else {
      replace(BUILTINS, new RegExp(FITTED_BUILTINS.replaceAll("*", "\\*")), `$&${line}`);
    }
  };
  return { name, value, most, write };
}

export function intrinsicCost(number: number, value: number): Cost {
  const name = intrinsicNames[number] ?? "";
  const write = (fitted: number): void => {
    replace(
      INTRINSICS,
      new RegExp(`(?<=\\[${name}\\] = \\{(.*, |\\.cost = ))[^,}]+(?=\\})`),
      String(fitted),
    );
  };
  return { name, value, most: 255, write };
}
