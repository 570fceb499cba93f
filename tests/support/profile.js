import { readProfile, summarizeFunctions, summarizeLines } from "../../dist/trace/index.js";

/**
 * A trace in the shape that is handiest to assert on: the fields of a Profile, with
 * - `functions`: a Map from frame name to `{ selfMs, totalMs }`
 * - `tiers`: a Map from frame name to `{ interpretedMs, compiledMs }`
 * - `lines`: an array of `{ name, chunk, line, caller, selfMs, totalMs }`, most self time first
 * - `stacks`: a Map from "root;...;leaf" to milliseconds, with names left unescaped
 */
export function profileOf(bytes, options) {
  const profile = readProfile(bytes, options);

  const functions = new Map();
  const tiers = new Map();
  for (const { name, selfMs, totalMs, interpretedMs, compiledMs } of summarizeFunctions(profile)) {
    functions.set(name, { selfMs, totalMs });
    tiers.set(name, { interpretedMs, compiledMs });
  }

  const stacks = new Map();
  for (const { locations, ms } of profile.stacks) {
    const path = locations.map(({ frame }) => frame.name).join(";");
    stacks.set(path, (stacks.get(path) ?? 0) + ms);
  }

  return { ...profile, functions, tiers, lines: summarizeLines(profile), stacks };
}
