import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createLua } from "../../../dist/lua/index.js";

const lua = await createLua();

describe("every result", () => {
  lua.run(
    "function load_level() return nil, 'no such level' end; function same(...) return ... end",
  );

  test("callAll and runAll keep the reason after a nil", () => {
    assert.deepEqual(lua.callAll("load_level", 3), [undefined, "no such level"]);
    assert.deepEqual(lua.runAll("return nil, 'why', nil"), [undefined, "why", undefined]);
    assert.deepEqual(lua.runAll("return"), []);
  });

  test("a function that came from Lua can be called for all its results", () => {
    assert.deepEqual(lua.callAll(lua.getGlobal("load_level")), [undefined, "no such level"]);
  });

  test("results may be many, and share tables", () => {
    assert.equal(lua.runAll("return ('x'):rep(50000):byte(1, -1)").length, 50_000);
    const [number, first, second] = lua.runAll("local shared = {1}; return 1, shared, shared");
    assert.deepEqual([number, first], [1, [1]]);
    assert.equal(first, second);
  });

  test("they work inside a host function, and throw as call and run do", () => {
    lua.setGlobal("relay", (...args) => lua.callAll("same", ...args));
    assert.deepEqual(lua.run("return relay(1, 2)"), [1, 2]);
    assert.throws(() => lua.callAll("missing"), /nil value \(global 'missing'\)/);
    assert.throws(() => lua.runAll("error('no')"), /no\nstack traceback/);
  });
});

describe("an array that has been through Lua", () => {
  const after = (statement, list) => lua.run(`return function(t) ${statement} return t end`)(list);

  test("is an array still, when empty or with gaps", () => {
    assert.deepEqual(after("", []), []);
    assert.deepEqual(after("", [1, null, 3]), [1, undefined, 3]);
    assert.deepEqual(after("", [1, null]), [1, undefined]);
    assert.deepEqual(after("", { items: [[], [null]], more: {} }), {
      items: [[], [undefined]],
      more: {},
    });
    assert.deepEqual(after("", new Float32Array(0)), []);
  });

  test("follows what the script does to its positions", () => {
    assert.deepEqual(after("table.remove(t)", [1]), []);
    assert.deepEqual(after("table.remove(t, 1)", [1, 2, 3]), [2, 3]);
    assert.deepEqual(after("t[#t + 1] = 1", []), [1]);
    assert.deepEqual(after("t[2] = nil", [1, 2, 3]), [1, undefined, 3]);
    assert.deepEqual(after("t[3] = 1", []), [undefined, undefined, 1]);
  });

  test("is no longer one once a key is not a position", () => {
    assert.deepEqual(after("t.name = 1", []), { name: 1 });
    assert.deepEqual(after("t[0] = 0", [1]), new Map([0, 1].map((key) => [key, key])));
    assert.ok(after("t[1e9] = 1", []) instanceof Map);
  });

  test("looks like any table to the script, and can be collected", () => {
    assert.equal(lua.run("return function(t) return getmetatable(t) == nil end")([]), true);
    const bytesAfter = (calls) => {
      for (let call = 0; call < calls; call++) {
        lua.call("type", [[], [call]]);
      }
      lua.run("collectgarbage(); collectgarbage()");
      return lua.memoryUsage();
    };
    assert.ok(bytesAfter(1000) + 300_000 > bytesAfter(50_000));
  });
});

test("a method of the host's can be called with a colon or a dot", () => {
  const account = (total) => ({
    total,
    add: addTo,
    merge: mergeInto,
    twice: (self, k) => /* this */ 2 * k,
  });
  function addTo(amount) {
    return (this.total += amount);
  }
  function mergeInto(other) {
    return this.total + other.total;
  }
  const use = lua.run(
    "return function(a, b) return {a:add(2), a.add(3), a.merge(b), a:twice(4)} end",
  );
  assert.deepEqual(use(account(0), account(10)), [2, 5, 15, 8]);
});

test("an error that unwinds through the host is the same table, with its metatable", () => {
  lua.setGlobal("invoke", (callback) => callback());
  const source = `local raised = setmetatable({}, {})
    local _, caught = pcall(invoke, function() invoke(function() error(raised) end) end)
    return caught == raised`;
  assert.equal(lua.run(source), true);
});

test("a host function still works after finalizers have brought it back many times", () => {
  lua.setGlobal("make", () => () => 7);
  const source = `local pool, Pooled = {}, {}
    function Pooled.__gc(object) pool[#pool + 1] = setmetatable(object, Pooled) end
    setmetatable({callback = make()}, Pooled)
    local total = 0
    for _ = 1, 5 do
      collectgarbage()
      total = total + table.remove(pool).callback()
    end
    return total`;
  assert.equal(lua.run(source), 35);
});

test("passing host functions does not start a collector that the script has stopped", async () => {
  const stopped = await createLua();
  stopped.run("collectgarbage('stop'); setmetatable({}, {__gc = function() collected = true end})");
  for (let call = 0; call < 1000; call++) {
    stopped.call("type", () => call);
  }
  assert.equal(stopped.getGlobal("collected"), undefined);
});

test("bytes written to /dev/stdout, and a last line with no end, reach print", async () => {
  const lines = [];
  const printing = await createLua({ print: (line) => lines.push(line) });
  printing.run(String.raw`local file = io.open("/dev/stdout", "w")
    file:write("a\0é\n"):close()
    io.write("last")`);
  printing.close();
  assert.deepEqual(lines, ["a\0é", "last"]);
});
