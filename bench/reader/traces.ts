// Large traces for the reader to read, made by the real writer on a clock that the script moves.
import { closeSync, openSync, writeSync } from "node:fs";
import type { SessionOptions } from "../../js/index.js";
import { importBuilt } from "../cost/built.js";

type LuaModule = typeof import("../../js/runtimes/lua/index.js");

export interface TraceKind {
  readonly name: string;
  /** Defines `frame(n)`, which calls `spend()` for each sample. */
  readonly source: string;
  /** Between frames. */
  readonly idleMs?: number;
  readonly session?: SessionOptions;
}

export const TRACE_KINDS: readonly TraceKind[] = [
  {
    name: "many samples",
    source: `
      local samplepoint = require("samplepoint")
      local systems = {}
      for index = 1, 300 do
        systems[index] = load("local next = ... spend() if next then next() end", "=system" .. index)
      end
      function frame(n)
        samplepoint.label("frame", n)
        for index = 1, 16 do systems[(n * index) % 300 + 1](systems[n % 20 + 1]) end
      end`,
  },
  {
    name: "many stacks",
    source: `
      local function search(depth)
        if depth == 0 then
          spend()
        elseif math.random(2) == 1 then
          search(depth - 1)
        else
          search(depth - 1)
        end
      end
      math.randomseed(1)
      function frame() for _ = 1, 16 do search(40) end end`,
  },
];

/** Runs frames until the trace has that many bytes or milliseconds. */
export async function writeTrace(
  kind: TraceKind,
  path: string,
  { bytes: size = Infinity, ms = Infinity },
): Promise<void> {
  const { createLua } = await importBuilt<LuaModule>("lua/index.js");
  const realNow = performance.now;
  let nowMs = 0;
  // The module binds the clock as it loads.
  performance.now = () => nowMs;
  const lua = await createLua({ perf: true }).finally(() => (performance.now = realNow));
  lua.setGlobal("spend", (spentMs = 1.5) => void (nowMs += Number(spentMs)));
  lua.run(kind.source, { name: "game.lua" });

  const file = openSync(path, "w");
  let written = 0;
  const session = lua.profiler.start({
    ...kind.session,
    sink: (bytes) => void (written += writeSync(file, bytes)),
  });
  for (let frame = 1; written < size && nowMs < ms; frame++) {
    lua.call("frame", frame);
    nowMs += kind.idleMs ?? 0;
  }
  session.stop();
  lua.close();
  closeSync(file);
}
