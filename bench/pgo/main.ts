// Runs the parts that the arguments name, or all. Fails if one misses its target.
import { measureOverlap } from "./overlap.js";

/** Each prints its results and returns whether it met its targets. */
const PARTS = new Map<string, () => boolean>([["overlap", measureOverlap]]);

const names = process.argv.length > 2 ? process.argv.slice(2) : [...PARTS.keys()];
const unknown = names.find((name) => !PARTS.has(name));
if (unknown === undefined) {
  const results = names.map((name) => PARTS.get(name)?.());
  process.exitCode = results.every(Boolean) ? 0 : 1;
} else {
  console.error(`There is no part "${unknown}"; choose from ${[...PARTS.keys()].join(", ")}.`);
  process.exitCode = 2;
}
