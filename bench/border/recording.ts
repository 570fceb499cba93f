// What recording costs a program that does little but cross the border. It can run by itself.
import { formatEstimate } from "../cost/format.js";
import { estimateRatio, geometricMean } from "../cost/statistics.js";
import { warmUp } from "../cost/turns.js";
import { createLua, type Side, STEPS, takeTurns } from "./turns.js";

const ROUNDS = 100;
const TURN_MS = 10;
const SCRIPT = `
  function calls_host() for step = 1, ${STEPS} do host(step) end end
  function same(value) return value end`;

type Lua = Awaited<ReturnType<typeof createLua>>;

const DIRECTIONS: Record<string, (lua: Lua) => unknown> = {
  "Lua calls JavaScript": (lua) => lua.call("calls_host"),
  "JavaScript calls Lua": (lua) => {
    for (let step = 1; step <= STEPS; step++) {
      lua.call("same", step);
    }
  },
};

for (const [name, cross] of Object.entries(DIRECTIONS)) {
  const states = await Promise.all([false, false, true].map((perf) => createLua({ perf })));
  const sides = states.map((lua): Side => {
    lua.setGlobal("host", (value: number) => value);
    lua.run(SCRIPT);
    return () => cross(lua);
  });
  const session = states[2]?.profiler.start();
  sides.forEach(warmUp);
  const rounds = takeTurns(sides, TURN_MS, ROUNDS);
  session?.stop();

  const plainNs = geometricMean(rounds.map(([plain = NaN]) => plain));
  const overPlain = (side: number): string =>
    formatEstimate(estimateRatio(rounds.map((times) => (times[side] ?? NaN) / (times[0] ?? NaN))));
  console.log(
    `${name}: ${plainNs.toFixed(0)} ns; recording ${overPlain(2)}; control ${overPlain(1)}`,
  );
}
