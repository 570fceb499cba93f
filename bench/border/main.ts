// How fast a script uses a live object, beside wasmoon's proxies. The sides take turns in one
// process, and a second state of ours is the control.
import { LuaFactory } from "wasmoon";
import { formatEstimate } from "../cost/format.js";
import { estimateRatio, geometricMean } from "../cost/statistics.js";
import { createLua, createQuickJS, live, type Side, STEPS, takeTurns } from "./turns.js";

const ROUNDS = 15;
const TURN_MS = 100;

class Entity {
  x = 0;

  move(distance: number): number {
    return (this.x += distance);
  }
}

const entities = (count: number): Entity[] => Array.from({ length: count }, () => new Entity());

/** Each script takes STEPS steps with `it`. */
const CASES = [
  { name: "method call", it: new Entity(), lua: "it:move(1)", js: "it.move(1)" },
  { name: "field read and write", it: new Entity(), lua: "it.x = it.x + 1", js: "it.x += 1" },
  {
    name: "method of each element",
    it: entities(STEPS),
    lua: "it[step]:move(1)",
    js: "it[step - 1].move(1)",
  },
  { name: "one element of 1", it: entities(1), lua: "local _ = it[1]", js: "it[0]" },
  { name: "one element of 1,000", it: entities(1000), lua: "local _ = it[1]", js: "it[0]" },
];

type Case = (typeof CASES)[number];

const luaSource = ({ lua }: Case): string =>
  `function use(it) for step = 1, ${STEPS} do ${lua} end end`;

async function ourLua(chosen: Case): Promise<Side> {
  const lua = await createLua();
  lua.run(luaSource(chosen));
  return () => lua.call("use", live(chosen.it));
}

async function ourQuickJS({ it, js }: Case): Promise<Side> {
  const quickjs = await createQuickJS();
  quickjs.run(`function use(it) { for (let step = 1; step <= ${STEPS}; step++) ${js} }`);
  return () => quickjs.call("use", live(it));
}

async function wasmoon(chosen: Case): Promise<Side> {
  const engine = await new LuaFactory().createEngine();
  engine.doStringSync(luaSource(chosen));
  return () => engine.global.call("use", chosen.it);
}

for (const chosen of CASES) {
  const sides = await Promise.all(
    [ourLua, ourLua, wasmoon, ourQuickJS].map((open) => open(chosen)),
  );
  const rounds = takeTurns(sides, TURN_MS, ROUNDS);
  const time = (side: number): string =>
    geometricMean(rounds.map((times) => times[side] ?? NaN)).toFixed(0);
  const overLua = (side: number): string =>
    formatEstimate(estimateRatio(rounds.map((times) => (times[side] ?? NaN) / (times[0] ?? NaN))));
  console.log(
    `${chosen.name}: Lua ${time(0)} ns, QuickJS ${time(3)} ns; ` +
      `wasmoon over Lua ${overLua(2)}; control ${overLua(1)}`,
  );
}

await import("./recording.js");
