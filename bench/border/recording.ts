// What recording costs a program that does little but cross the border. It can run by itself.
import { formatEstimate } from "../cost/format.js";
import { estimateRatio, geometricMean } from "../cost/statistics.js";
import { warmUp } from "../cost/turns.js";
import { createLua, createQuickJS, type Side, STEPS, takeTurns } from "./turns.js";

const ROUNDS = 100;
const TURN_MS = 10;
const RUNTIMES = [
  {
    name: "Lua",
    create: createLua,
    script: `
      function calls_host() for step = 1, ${STEPS} do host(step) end end
      function same(value) return value end`,
  },
  {
    name: "QuickJS",
    create: createQuickJS,
    script: `
      function calls_host() { for (let step = 1; step <= ${STEPS}; step++) host(step); }
      function same(value) { return value; }`,
  },
];

type Runtime = (typeof RUNTIMES)[number];
type State = Awaited<ReturnType<Runtime["create"]>>;

const DIRECTIONS: Record<string, (state: State) => unknown> = {
  "calls the host": (state) => state.call("calls_host"),
  "is called by the host": (state) => {
    for (let step = 1; step <= STEPS; step++) {
      state.call("same", step);
    }
  },
};

async function measure(
  { create, script }: Runtime,
  cross: (state: State) => unknown,
): Promise<string> {
  const states = await Promise.all([false, false, true].map((perf) => create({ perf })));
  const sides = states.map((state): Side => {
    state.setGlobal("host", (value: number) => value);
    state.run(script);
    return () => cross(state);
  });
  const session = states[2]?.profiler.start();
  warmUp(sides);
  const rounds = takeTurns(sides, TURN_MS, ROUNDS);
  session?.stop();

  const plainNs = geometricMean(rounds.map(([plain = NaN]) => plain));
  const overPlain = (side: number): string =>
    formatEstimate(estimateRatio(rounds.map((times) => (times[side] ?? NaN) / (times[0] ?? NaN))));
  return `${plainNs.toFixed(0)} ns; recording ${overPlain(2)}; control ${overPlain(1)}`;
}

for (const runtime of RUNTIMES) {
  for (const [direction, cross] of Object.entries(DIRECTIONS)) {
    console.log(`${runtime.name} ${direction}: ${await measure(runtime, cross)}`);
  }
}
