// One observation of a workload, at which the builds take turns.
import { readFileSync } from "node:fs";
import { openLuaFor } from "../cost/embedded-lua.js";
import { printObservation } from "../cost/observations.js";
import type { Side } from "../cost/turns.js";

const [path = "", tier, ...builds] = process.argv.slice(2);

// So that a turn lasts tens of milliseconds.
process.env.SCALE ??= "0.03";

async function open(build: string): Promise<Side> {
  const perf = build !== "plain" && build !== "control";
  const lua = await openLuaFor(path, { perf, jit: tier === "jit" });
  lua.setGlobal("source", readFileSync(path));
  lua.run("print = function() end; program = assert(load(source, '=program'))");
  if (build === "recording" || build === "allocations") {
    lua.profiler.start({ intervalMs: 1, allocations: build === "allocations", sink: () => true });
  }
  return () => void lua.call("program");
}

await printObservation(builds, open);
