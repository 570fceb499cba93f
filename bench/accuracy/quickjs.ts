import { openQuickJS } from "../../js/runtimes/quickjs/state.js";
import {
  type GuestFactory,
  guestSource,
  inRealTime,
  inWorkTime,
  type MachineFactory,
} from "./machines.js";
import { scenariosFor } from "./scenarios.js";

const quickJS: GuestFactory = async (build, settings) => {
  const context = await openQuickJS(build, {}, settings);
  context.run(guestSource("work.js"), { name: "work.js" });
  context.run(guestSource("phases.js"), { name: "phases.js" });
  return context;
};

export const interpreter = inRealTime("wasm/quickjs-perf", quickJS);

export function onWorkClock(nsPerBlock: number): MachineFactory {
  return inWorkTime("test-wasm/quickjs-work-clock", quickJS, { nsPerBlock });
}

export const onWorkClockWithBell = inWorkTime("test-wasm/quickjs-work-clock", quickJS, {
  nsPerBlock: 20,
  hasBell: true,
});

const CONTROL = ["switches", "errors", "in_async", "promise_jobs", "through_proxy"];
const REGULAR_EXPRESSIONS = ["backtracking", "quick_matches", "regexp_compiling"];
const LONG_BUILTINS = ["sorting", "typed_sorting", "json", "slow_shift", "big_digits", "parsing"];
const SLOW_INSTRUCTIONS = [
  "concatenation",
  "equality",
  "big_product",
  "object_growth",
  "prototype_chain",
  "spreading",
  "cascade",
];

export const SCENARIOS = scenariosFor({
  frames: {
    long_c_call: { mostlyIn: "String.prototype.toUpperCase" },
    in_coroutine: { mostlyIn: "Generator.prototype.next" },
    collector: { mostlyIn: "[gc]" },
    js_call: { mostlyIn: "slow_js" },
    backtracking: { mostlyIn: "RegExp.prototype.exec" },
    regexp_compiling: { mostlyIn: "RegExp" },
    sorting: { mostlyIn: "Array.prototype.sort" },
    typed_sorting: { mostlyIn: "TypedArray.prototype.sort" },
    json: { mostlyIn: "JSON.stringify" },
    slow_shift: { mostlyIn: "Array.prototype.shift" },
    big_digits: { mostlyIn: "BigInt.prototype.toString" },
    parsing: { mostlyIn: "[compile]" },
    cascade: { mostlyIn: "[gc]" },
  },
  specialties: [...CONTROL, ...REGULAR_EXPRESSIONS, ...LONG_BUILTINS, ...SLOW_INSTRUCTIONS],
  loops: [
    "plain",
    "for_of",
    "for_in",
    "while_loop",
    "do_while",
    "labelled_continue",
    "through_finally",
    "recursion",
  ],
});
