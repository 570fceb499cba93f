// Each use gives what it gives on wasmoon's own Lua.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import stock from "wasmoon";
import * as ours from "../../../../dist/runtimes/lua/wasmoon/index.js";
import { createFactories } from "./support.js";

const { decorate, decorateFunction, LuaEngine, LuaMultiReturn } = ours;
const ENVIRONMENT = { LEVEL: "3" };

const messageOf = (promise) => promise.then(assert.fail, ({ message }) => message);

class Counter {
  count = 0;
  add(amount) {
    return (this.count += amount);
  }
}

const USES = {
  "values cross both ways": async (engine) => {
    engine.global.set("given", { list: [1, 2.5, "é😀"], large: 2 ** 40, long: "x".repeat(5000) });
    return engine.doString(`
      return { given.list[2], given.list[3], math.type(given.large), #given.long, { a = true } }`);
  },
  "callbacks take arguments and give several results": (engine) => {
    engine.global.set("swap", (left, right) => LuaMultiReturn.of(right, left));
    return engine.doString(`
      local a, b = 1, 2
      for _ = 1, 3001 do a, b = swap(a, b) end
      return { a, b }`);
  },
  "Lua's functions are called by name and by value": async ({ global }, run) => {
    await run("function divide(a, b) return a // b, a % b end");
    return [[...global.call("divide", 7, 2)], global.get("divide")(9, 2)];
  },
  "an object has its methods and a metatable": (engine) => {
    engine.global.set("counter", new Counter());
    engine.global.set("echo", decorate({}, { metatable: { __index: (_, key) => `${key}!` } }));
    return engine.doString("return { tostring(counter.count), echo.hello }");
  },
  "an error has its message and traceback": (engine) =>
    messageOf(engine.doString("local function fail() error('no') end\nfail()")),
  "a call that spans lines fails on its first": (engine) =>
    Promise.all(
      ["missing\n(\n1)", "local text = ''\ntext\n:upper()\n:missing()"].map((source) =>
        messageOf(engine.doString(source)),
      ),
    ),
  "a syntax error names the script": (engine) => messageOf(engine.doString("-- a.lua\nx =")),
  "a callback's error is caught in Lua": (engine) => {
    engine.global.set("fail", () => assert.fail("no"));
    return engine.doString("return tostring(select(2, pcall(fail)))");
  },
  "an error of the C API unwinds through a callback": (engine) => {
    const check = (thread) => thread.lua.luaL_checknumber(thread.address, 1);
    engine.global.set("check", decorateFunction(check, { receiveThread: true }));
    return engine.doString("return { check(4), select(2, pcall(check, {})) }");
  },
  "an error in a nested call reaches the outer script": (engine) => {
    engine.global.set("nested", () => engine.global.call("error", "inner"));
    return engine.doStringSync("return select(2, pcall(nested))");
  },
  "promises are awaited, also under a message handler": (engine) => {
    engine.global.set("later", (value) => Promise.resolve(value));
    return engine.doString(`
      local sum = 0
      for index = 1, 300 do sum = sum + later(index):await() end
      return select(2, xpcall(function() later():await() error(sum) end, function(e) return -e end))`);
  },
  "a coroutine is resumed from JavaScript": async (engine) => {
    const thread = await engine.doString(
      "return coroutine.create(function() coroutine.yield(1) end)",
    );
    engine.doStringSync("collectgarbage()");
    return [thread.resume(), thread.getValue(-1), thread.resume().result];
  },
  "files are mounted, run and required": async (engine, run, factory) => {
    await factory.mountFile("lib/five.lua", new TextEncoder().encode("return 5"));
    await factory.mountFile("main.lua", "return require('lib.five') + os.getenv('LEVEL')");
    return [await engine.doFile("main.lua"), await messageOf(engine.doFile("none.lua"))];
  },
  "memory has its limit": async (engine) => {
    engine.global.setMemoryMax(engine.global.getMemoryUsed() + 20_000);
    return messageOf(engine.doString("local t = {} for i = 1, 1e6 do t[i] = i end"));
  },
};

const stockFactory = new stock.LuaFactory(undefined, ENVIRONMENT);
const factories = await createFactories(ENVIRONMENT);

async function resultOf(use, factory, enableProxy) {
  const engine = await factory.createEngine({ enableProxy, traceAllocations: true });
  return use(engine, (source) => engine.doString(source), factory);
}

for (const [build, factory] of Object.entries(factories)) {
  describe(`in the ${build} build`, () => {
    for (const [title, use] of Object.entries(USES)) {
      test(title, async () => {
        for (const enableProxy of [true, false]) {
          const expected = await resultOf(use, stockFactory, enableProxy);
          assert.deepEqual(await resultOf(use, factory, enableProxy), expected);
        }
      });
    }
  });
}

test("every export but the factory is wasmoon's own", () => {
  const { default: byDefault, ...byName } = ours;
  assert.deepEqual(byDefault, byName);
  const { LuaFactory, profilerOf, ...rest } = byName;
  assert.deepEqual({ ...rest, LuaFactory: stock.LuaFactory }, { ...stock });
  assert.ok(factories.plain instanceof LuaFactory && factories.plain instanceof stock.LuaFactory);
  assert.equal(typeof profilerOf, "function");
});

test("the module has the views of memory that wasmoon's has", async () => {
  const viewsOf = async (factory) =>
    Object.keys((await factory.getLuaModule()).module)
      .filter((name) => name.startsWith("HEAP"))
      .sort();
  assert.deepEqual(await viewsOf(factories.plain), await viewsOf(new stock.LuaFactory()));
});

test("the module has every function of the C API that wasmoon binds", async () => {
  const lua = await factories.plain.getLuaModule();
  const names = Object.keys(lua).filter((name) => /^lua/.test(name) && name !== "lua_close");
  assert.ok(names.length > 100);
  assert.deepEqual(
    names.filter((name) => !(`_${name}` in lua.module)),
    [],
  );
});

test("the address of wasmoon's own wasm is left alone, and an engine can be made by hand", async () => {
  const factory = new ours.LuaFactory("assets/glue.wasm");
  const engine = new LuaEngine(await factory.getLuaModule());
  assert.equal(engine.doStringSync("return type(require('samplepoint').mark)"), "function");
});

test("mistakes get errors that name them", async () => {
  assert.throws(() => new ours.LuaFactory(undefined, undefined, { pref: true }), /no option pref/);
  const [theirs, plain] = [await stockFactory.createEngine(), await factories.plain.createEngine()];
  assert.throws(() => ours.profilerOf(theirs), /needs an engine from .*samplepoint\/wasmoon/);
  assert.throws(() => ours.profilerOf(plain).start(), /new LuaFactory\(.*perf: true/);
});
