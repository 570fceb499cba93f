import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createLua } from "../../../dist/lua/index.js";

describe("running code", () => {
  test("run and call return the first result", async () => {
    const lua = await createLua();
    assert.equal(lua.run("function divide(a, b) return a // b, a % b end; return 1, 2"), 1);
    assert.equal(lua.call("divide", 7, 2), 3);
  });

  test("states share no globals", async () => {
    const [first, second] = await Promise.all([createLua(), createLua()]);
    first.setGlobal("level", 3);
    assert.equal(first.getGlobal("level"), 3);
    assert.equal(second.getGlobal("level"), undefined);
  });

  test("source may be bytes, a dumped chunk, or a file's text with its preamble", async () => {
    const lua = await createLua();
    assert.equal(lua.run(Buffer.from("return #'\xff'", "latin1")), 1);
    assert.equal(lua.run(lua.run("return string.dump(function() return 42 end)")), 42);
    assert.equal(lua.run("\uFEFF#!/bin/lua\r\nreturn debug.getinfo(1).currentline"), 2);
  });

  test("a source or name of the wrong type is a TypeError", async () => {
    const lua = await createLua();
    assert.throws(() => lua.run(undefined), TypeError);
    assert.throws(() => lua.run("", { name: 1 }), TypeError);
    assert.throws(() => lua.call(() => {}), TypeError);
    assert.throws(() => lua.addModule("missing", undefined), TypeError);
  });

  test("a .wasm that cannot be loaded is named in the error", async () => {
    const wasmUrl = new URL("missing.wasm", import.meta.url);
    await assert.rejects(createLua({ wasmUrl }), /cannot load .*missing\.wasm/);
  });

  test("Lua and JavaScript call each other in turns, also from coroutines", async () => {
    const lua = await createLua();
    lua.setGlobal("viaJs", (n) => lua.call("sumTo", n));
    lua.run(`
      function sumTo(n)
        if n == 0 then return 0 end
        return n + coroutine.wrap(function() coroutine.yield(viaJs(n - 1)) end)()
      end`);
    assert.equal(lua.call("sumTo", 20), 210);
  });

  test("calls leave nothing behind in Lua's memory", async () => {
    const lua = await createLua();
    lua.run("function fail(t) error(t) end");
    const kilobytesAfter = (calls) => {
      for (let call = 0; call < calls; call++) {
        assert.throws(() => lua.call("fail", { call }));
        lua.call("type", [() => call]);
      }
      return lua.run("for _ = 1, 4 do collectgarbage() end; return collectgarbage('count')");
    };
    const warmedUp = kilobytesAfter(500);
    assert.ok(kilobytesAfter(5000) < warmedUp + 32);
  });
});

describe("modules", () => {
  test("source runs once, when required, under the name of its file", async () => {
    const source = "runs = (runs or 0) + 1; return {..., debug.getinfo(1).short_src}";
    const lua = await createLua({ modules: { "game.map": source } });
    assert.equal(lua.getGlobal("runs"), undefined);
    assert.deepEqual(lua.run("return (require 'game.map')"), ["game.map", "game/map.lua"]);
    assert.equal(lua.run("require 'game.map'; return runs"), 1);
  });

  test("a JavaScript object or function is itself the module", async () => {
    const lua = await createLua({ modules: { vector: { length: Math.hypot } } });
    lua.addModule("double", (value) => 2 * value);
    assert.equal(lua.run("return require('double')(require('vector').length(3, 4))"), 10);
  });

  test("a syntax error shows when the module is added", async () => {
    await assert.rejects(createLua({ modules: { broken: "\nx = = 1" } }), /broken\.lua:2:/);
  });
});

describe("output", () => {
  async function luaWithOutput() {
    const lines = { out: [], error: [] };
    const lua = await createLua({
      print: (line) => lines.out.push(line),
      printError: (line) => lines.error.push(line),
    });
    return { lua, lines };
  }

  test("each stream reaches its callback line by line, the last at the close", async () => {
    const { lua, lines } = await luaWithOutput();
    lua.run(String.raw`print("é", 1); io.write("a\n\nunfinished"); io.stderr:write("bad\n")`);
    assert.deepEqual(lines, { out: ["é\t1", "a", ""], error: ["bad"] });
    lua.close();
    assert.equal(lines.out.at(-1), "unfinished");
  });

  test("a callback that throws loses only its own line", async (t) => {
    const warn = t.mock.method(console, "warn", () => {});
    const lines = [];
    const lua = await createLua({
      print(line) {
        assert.notEqual(line, "second");
        lines.push(line);
      },
    });
    lua.run("print('first'); print('second'); print('third')");
    assert.deepEqual(lines, ["first", "third"]);
    assert.equal(warn.mock.callCount(), 1);
  });

  test("standard input is empty", async () => {
    assert.equal((await createLua()).run("return io.read('a')"), "");
  });
});

describe("close", () => {
  test("runs finalizers once, and then refuses every use", async () => {
    const lua = await createLua();
    let finalized = 0;
    lua.setGlobal("note", () => finalized++);
    const held = lua.run("kept = setmetatable({}, {__gc = function() note() end}); return print");
    lua.close();
    lua.close();
    assert.equal(finalized, 1);
    assert.throws(() => lua.run(""), /closed/);
    assert.throws(() => held(), /closed/);
  });

  test("lets a finalizer call a function that was registered after it", async () => {
    const lua = await createLua();
    let finalized = 0;
    lua.run("kept = setmetatable({}, {__gc = function() note() end})");
    lua.setGlobal("note", () => finalized++);
    lua.close();
    assert.equal(finalized, 1);
  });

  test("is refused while Lua is running", async () => {
    const lua = await createLua();
    lua.setGlobal("quit", () => lua.close());
    assert.throws(() => lua.run("quit()"), /cannot be closed while it is running/);
    const closing = {
      get field() {
        return lua.close();
      },
    };
    assert.throws(() => lua.setGlobal("closing", closing), /cannot be closed while it is running/);
    assert.equal(lua.run("return 1"), 1);
  });
});

test("a misspelt or misplaced option is an error that lists the real ones", async () => {
  await assert.rejects(createLua({ pref: true }), /no option pref; the options are perf/);
  const lua = await createLua({ perf: true });
  assert.throws(() => lua.run("return 1", "game.lua"), /options must be an object, not string/);
  assert.throws(() => lua.profiler.start({ interval: 5 }), /no option interval;.*intervalMs/);
  await assert.rejects(lua.profiler.collectCpuSamples({ sink() {} }), /no option sink/);
});
