import { setInterval } from "node:timers/promises";
import { loadPyodide } from "pyodide";
import type * as Built from "../../js/runtimes/python/profiler.js";
import { importBuilt } from "../cost/built.js";
import { inSteps } from "../cost/clock.js";
import { type Guest, guestSource, type MachineFactory } from "./machines.js";
import { type Scenario, scenariosFor } from "./scenarios.js";

const now = performance.now.bind(performance);

async function openGuest(clockStepMs: number | undefined): Promise<Guest> {
  const { attach } = await importBuilt<typeof Built>("runtimes/python/profiler.js");
  const pyodide = await loadPyodide();
  const { profiler } = await attach(pyodide, { now: inSteps(now, clockStepMs) });
  const globals = pyodide.globals as unknown as Map<string, (...args: unknown[]) => unknown>;
  const guest: Guest = {
    profiler,
    setGlobal: (name, value) => globals.set(name, value as () => unknown),
    run: (source, { name }): unknown => pyodide.runPython(source, { filename: name }),
    call: (name, ...args) => globals.get(name)?.(...args),
    close: () => undefined,
  };
  guest.run(guestSource("work.py"), { name: "work.py" });
  guest.run(guestSource("phases.py"), { name: "phases.py" });
  return guest;
}

export const pyodide: MachineFactory = async (clockStepMs) => {
  return {
    guest: await openGuest(clockStepMs),
    now,
    spend(ms) {
      for (const end = now() + ms; now() < end;) {
        // busy
      }
    },
    timer: (periodMs) => setInterval(periodMs),
  };
};

const FRAMES = {
  long_c_call: { mostlyIn: "zlib.compress" },
  js_call: { mostlyIn: "slow_js" },
  long_sort: { mostlyIn: "builtins.sorted" },
  membership: { mostlyIn: "list.__contains__" },
  compiling: { mostlyIn: "[compile]" },
};
const SLOW_BYTECODES = [
  "spreading",
  "merging",
  "membership",
  "equality",
  "tuple_hash",
  "string_order",
  "string_equality",
  "long_key",
  "filtering",
  "big_equality",
  "big_product",
  "rare_hooks",
];
const C_CALLS = ["middling_c_calls", "keyed_sort", "backtracking", "encoding", "compiling"];
const SPECIALTIES = ["errors", "tiny_js_calls", ...SLOW_BYTECODES, ...C_CALLS];

function rarelyLong(name: string, often: string, seldom: string): Scenario {
  const phases = [
    { kind: often, ms: 4 },
    { kind: seldom, ms: 1 },
    { kind: "plain", ms: 1 },
  ];
  return { name: `${name} that is rarely long`, phases };
}

export const SCENARIOS: readonly Scenario[] = [
  ...scenariosFor({
    frames: FRAMES,
    specialties: SPECIALTIES,
    loops: ["plain", "while_loop", "comprehension", "recursion"],
    // The promise is for phases of 0.2 ms and more.
  }).filter(({ phases }) => phases.every(({ ms }) => ms >= 0.2)),
  rarelyLong("a sort", "tiny_sorts", "long_sort"),
  rarelyLong("a sum", "tiny_sums", "long_sum"),
  rarelyLong("a call to JavaScript", "tiny_js_calls", "js_call"),
  ...["long_c_call", "short_c_calls", "js_call", ...SPECIALTIES].map((kind) => ({
    name: `${kind}, 0.2 ms`,
    phases: [kind, "plain"].map((each) => ({ kind: each, ms: 0.2 })),
  })),
];
