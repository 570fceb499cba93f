import { createLua } from "./dist/lua/index.js";

const HOT = `local function fibonacci(n)
  if n < 2 then return n end
  return fibonacci(n - 1) + fibonacci(n - 2)
end
local sum = 0.0
for index = 1, 1000000 do sum = sum + index % 4 / 2 end
return fibonacci(27) .. " " .. sum`;

// Each browser has its own wasm stack, and its own way to unwind it.
const DEEP = `local function descend(levels)
  return levels == 0 and 0 or 1 + descend(levels - 1)
end
local function nest() return 1 + descend(20) + coroutine.wrap(nest)() end
local function failure(...) return (select(2, pcall(...))) end
return { depth = descend(190000), calls = failure(descend, -1), coroutines = failure(nest) }`;

const MANY_CHUNKS = `local sum = 0
for index = 1, 3000 do sum = sum + load("return " .. index)() end
return sum`;

let instanceCount = 0;
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, args) {
    const instance = new Instance(...args);
    instanceCount++;
    return instance;
  },
});

async function run(source, options) {
  const lua = await createLua(options);
  const session = options.perf ? lua.profiler.start() : undefined;
  instanceCount = 0;
  const result = lua.run(source, { name: "hot.lua" });
  return { result, moduleCount: instanceCount, trace: [...(session?.stop() ?? [])] };
}

async function runAll() {
  return {
    plain: await run(HOT, {}),
    recorded: await run(HOT, { perf: true }),
    deep: await run(DEEP, { jitThreshold: 0 }),
    manyChunks: await run(MANY_CHUNKS, { jitThreshold: 0 }),
  };
}

const outcome = await runAll().catch((error) => ({ error: `${error}\n${error.stack}` }));
await fetch("/report", { method: "POST", body: JSON.stringify(outcome) });
