import { TraceBuilder } from "../../../trace/support/trace-builder.js";

/** A trace in which each `[name, chunk, line, ms, callee]` works for `ms`, called by `<main>`. */
export function traceOf(functions) {
  const trace = new TraceBuilder().status();
  const main = trace.script("<main>", functions[0][1], 0)(1);
  for (const [name, chunk, line, ms, callee] of functions) {
    const stack = [main, trace.script(name, chunk, line)(line + 1)];
    trace.work(ms, callee === undefined ? stack : [...stack, trace.builtin(callee)]);
  }
  return trace.stop();
}

/** Three functions of game.lua with these times. */
export function gameWith(aiMs, physicsMs = 300, drawMs = 200) {
  return traceOf([
    ["ai", "game.lua", 1, aiMs],
    ["physics", "game.lua", 10, physicsMs],
    ["draw", "game.lua", 20, drawMs],
  ]);
}
