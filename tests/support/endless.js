// Scripts that run until they are killed, for tools to attach to. Each says when it has begun.

export const ENDLESS_LUA = `local function churn() local list = {} for i = 1, 100 do list[i] = {i} end end
require("samplepoint").counter("enemies", 7)
print("begun") io.stdout:flush()
while true do churn() end`;

export const IDLE_JAVASCRIPT = `samplepoint.counter("enemies", 7);
console.error("begun");
setTimeout(() => {}, 1e6);`;

/** Runs one of the scripts in `place`, a workshop, with diagnostics on. */
export async function startEndless(place, script, ...options) {
  const program = place.samplepoint("run", "--no-record", "--diagnostics", ...options, script);
  await program.says(/begun/);
  return program;
}
