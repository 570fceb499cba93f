import { openLua } from "../../js/runtimes/lua/state.js";
import { type GuestFactory, guestSource, inRealTime, inWorkTime } from "./machines.js";
import { type Scenario, scenariosFor } from "./scenarios.js";

const WITH_BELL = { nsPerBlock: 20, hasBell: true };

function lua(jit: boolean): GuestFactory {
  return async (build, settings) => {
    const state = await openLua(build, { jit }, settings);
    state.addModule("work", guestSource("work.lua"));
    state.run(guestSource("phases.lua"), { name: "phases.lua" });
    return state;
  };
}

export const withJiterpreter = inRealTime("wasm/lua-perf", lua(true));
export const interpreterOnly = inRealTime("wasm/lua-perf", lua(false));
export const everyNthHook = inRealTime("test-wasm/lua-nth-hook", lua(false));
export const onWorkClock = inWorkTime("test-wasm/lua-work-clock", lua(false), { nsPerBlock: 2 });
export const onWorkClockWithBell = inWorkTime("test-wasm/lua-work-clock", lua(false), WITH_BELL);
/** Generated code takes no time on this clock, and its helpers do. */
export const compiledOnWorkClockWithBell = inWorkTime(
  "test-wasm/lua-work-clock",
  lua(true),
  WITH_BELL,
);

const RARELY_SLOW = ["slow_next", "slow_insert", "slow_upper", "many_arguments", "long_set"];
const SLOW_INSTRUCTIONS = ["concatenation", "equality", "ordering", "table_growth", "index_chain"];

export const SCENARIOS = scenariosFor({
  frames: {
    long_c_call: { mostlyIn: "string.gsub" },
    collector: { mostlyIn: "[gc]" },
    js_call: { mostlyIn: "slow_js" },
    slow_next: { mostlyIn: "next" },
    slow_insert: { mostlyIn: "table.insert" },
  },
  specialties: ["switches", "errors", ...RARELY_SLOW, ...SLOW_INSTRUCTIONS],
  coarseSpecialties: ["table_copy", "long_numeral", "long_replacement", "deep_error"],
  loops: [
    "plain",
    "float_for",
    "generic_for",
    "while_loop",
    "repeat_loop",
    "loop_ending_in_if",
    "goto_loop",
    "tail_calls",
  ],
});

/** In the interpreter the calls themselves take a share, which leaves the truth unknown. */
export const INLINING_SCENARIOS: Scenario[] = ["inlined_middle", "inlined_leaf"].map(
  (mostlyIn) => ({
    name: `hot ${mostlyIn}, 1 ms`,
    phases: [
      { kind: "calls_inlinees", ms: 1, mostlyIn },
      { kind: "plain", ms: 1 },
    ],
    nearZero: ["inlined_empty"],
  }),
);

/** Only a real clock sees these. */
export const MEMORY_SCENARIOS: Scenario[] = [0.02, 1].map((ms) => ({
  name: `cache_misses, ${String(ms)} ms`,
  phases: [
    { kind: "cache_misses", ms },
    { kind: "plain", ms },
  ],
}));
