import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua } from "../../../dist/lua/index.js";

const lua = await createLua();
const roundTrip = lua.run("return function(value) return value end");

/** Evaluates a Lua expression in which `a` and `b` are the given JavaScript values. */
function evaluate(expression, a, b) {
  return lua.run(`return function(a, b) return ${expression} end`)(a, b);
}

test("nil is undefined, and null is nil too", () => {
  assert.equal(evaluate("nil"), undefined);
  assert.equal(lua.run(""), undefined);
  assert.equal(evaluate("a == nil and b == nil", undefined, null), true);
});

test("booleans and numbers come back as they went", () => {
  for (const value of [true, false, 0, -0, 1.5, -7, 2 ** 53, 1e300, Infinity, -Infinity, NaN]) {
    assert.equal(roundTrip(value), value);
  }
});

test("integral numbers become integers if they fit", () => {
  for (const value of [0, 3, -(2 ** 40), -(2 ** 63)]) {
    assert.equal(evaluate("math.type(a)", value), "integer");
  }
  for (const value of [0.5, 2 ** 63, NaN]) {
    assert.equal(evaluate("math.type(a)", value), "float");
  }
});

test("only integers beyond 2^53 are BigInt", () => {
  assert.equal(evaluate("1 << 53"), 2 ** 53);
  assert.equal(evaluate("(1 << 53) + 1"), 2n ** 53n + 1n);
  assert.equal(evaluate("-(1 << 53) - 1"), -(2n ** 53n) - 1n);
  assert.equal(evaluate("a == math.maxinteger", 2n ** 63n - 1n), true);
  assert.equal(roundTrip(5n), 5);
});

test("a BigInt of more than 64 bits is refused rather than wrapped", () => {
  assert.throws(() => roundTrip(2n ** 63n), RangeError);
  assert.throws(() => roundTrip({ nested: [-(2n ** 63n) - 1n] }), RangeError);
});

test("text crosses as UTF-8, whatever it holds and however long it is", () => {
  const texts = ["", "a\0b", "\uFEFFmark", "é€😀", "€".repeat(1365), "€".repeat(1366)];
  for (const text of [...texts, "x".repeat(30_000_000)]) {
    assert.equal(evaluate("#a", text), Buffer.byteLength(text));
    assert.ok(roundTrip(text) === text);
  }
});

test("a string that is not UTF-8 arrives as bytes of its own", () => {
  const bytes = evaluate(String.raw`"\xff\0a"`);
  assert.deepEqual(bytes, Uint8Array.of(255, 0, 97));
  assert.equal(bytes.buffer.byteLength, 3);
});

test("byte arrays become strings, and other typed arrays lists", () => {
  const bytes = Uint8Array.of(97, 98, 99, 100);
  assert.equal(roundTrip(bytes.subarray(1, 3)), "bc");
  assert.equal(roundTrip(bytes.buffer), "abcd");
  assert.equal(roundTrip(Buffer.from("hi")), "hi");
  assert.deepEqual(roundTrip(Float32Array.of(0.5, 2)), [0.5, 2]);
});

test("a table arrives as an array, an object or a Map, by its keys", () => {
  assert.deepEqual(evaluate("{[2] = 'b', [1] = 'a'}"), ["a", "b"]);
  assert.deepEqual(evaluate("{x = 1, ['é'] = {false}}"), { x: 1, é: [false] });
  assert.deepEqual(evaluate("{}"), {});
  assert.deepEqual(evaluate("{[2] = 'b'}"), new Map().set(2, "b"));
  assert.deepEqual(evaluate("{'a', ['1'] = 'b'}"), new Map().set(1, "a").set("1", "b"));
  assert.deepEqual(evaluate(String.raw`{["\xff"] = 1}`), new Map().set(Uint8Array.of(255), 1));
});

test("arrays count from 1, and a Map keeps the types of its keys", () => {
  assert.equal(evaluate("a[1] .. a[3] .. tostring(a[2])", ["x", null, "z"]), "xznil");
  const key = {};
  const map = new Map().set(0.5, "half").set(true, "yes").set(key, "table");
  assert.equal(evaluate("a[0.5] .. a[true] .. a[b]", map, key), "halfyestable");
});

test("a key that Lua cannot hold is an error", () => {
  assert.throws(() => roundTrip(new Map().set(NaN, 1)), /index is NaN/);
  assert.throws(() => roundTrip(new Map().set(null, 1)), /index is nil/);
});

test("tables are copied, without running their metamethods", () => {
  const original = { count: 1 };
  evaluate("rawset(a, 'count', 2)", original);
  assert.deepEqual(original, { count: 1 });
  const guarded = "setmetatable({1}, {__index = error, __pairs = error, __len = error})";
  assert.deepEqual(evaluate(guarded), [1]);
});

test("cycles and sharing are kept in both directions", () => {
  const shared = [1];
  const original = { left: shared, right: shared };
  original.self = original;
  assert.equal(
    evaluate("a.self == a and a.left == a.right and a.left == b", original, shared),
    true,
  );

  const copy = roundTrip(original);
  assert.equal(copy.self, copy);
  assert.equal(copy.left, copy.right);
  assert.equal(
    evaluate("a(b, {b})", (first, second) => first === second[0], shared),
    true,
  );
});

test("nesting has no depth limit", () => {
  const depth = 50_000;
  let nested = "core";
  for (let level = 0; level < depth; level++) {
    nested = [nested];
  }
  nested = roundTrip(nested);
  for (let level = 0; level < depth; level++) {
    [nested] = nested;
  }
  assert.equal(nested, "core");
});

test("__proto__ is a key like any other", () => {
  const copy = evaluate("{__proto__ = {isAdmin = true}}");
  assert.equal(Object.getPrototypeOf(copy), Object.prototype);
  assert.deepEqual(Object.keys(copy), ["__proto__"]);
  assert.equal(evaluate("a.__proto__.isAdmin", copy), true);
});

test("functions keep their identity in both directions", () => {
  const callback = () => 1;
  assert.equal(roundTrip(callback), callback);
  assert.equal(evaluate("a == b.callback", callback, { callback }), true);
  assert.equal(evaluate("print"), evaluate("print"));
  assert.equal(evaluate("a == print", evaluate("print")), true);
});

test("a Lua function outlives collections while JavaScript holds it", () => {
  const count = lua.run("local n = 0; return function() n = n + 1; return n end");
  count();
  lua.run("collectgarbage(); collectgarbage()");
  assert.equal(count(), 2);
});

test("JavaScript functions stay apart while their handles are collected and reused", () => {
  lua.setGlobal("makeConstant", (value) => () => value);
  const mismatches = lua.run(`
    local kept, mismatches = {}, 0
    for value = 1, 5000 do kept[value % 50] = {value, makeConstant(value)} end
    collectgarbage()
    for _, pair in pairs(kept) do
      if pair[2]() ~= pair[1] then mismatches = mismatches + 1 end
    end
    return mismatches`);
  assert.equal(mismatches, 0);
});

test("a coroutine is an opaque value that can go back to Lua", () => {
  const coroutine = evaluate("coroutine.create(function() return 7 end)");
  assert.equal(roundTrip(coroutine), coroutine);
  assert.equal(evaluate("select(2, coroutine.resume(a))", coroutine), 7);
});

test("a class instance or a symbol is an opaque value that can go back to JavaScript", () => {
  for (const value of [new (class Sprite {})(), new Date(), new Set(), Symbol("tag")]) {
    assert.equal(evaluate("type(a)", value), "userdata");
    assert.equal(evaluate("a == b", value, value), true);
    assert.equal(roundTrip([value])[0], value);
  }
});

test("a function of one state can be called from another", async () => {
  const other = await createLua();
  other.setGlobal("upper", evaluate("string.upper"));
  assert.equal(other.run("return upper('abc')"), "ABC");
});

test("a call may have thousands of arguments", () => {
  const values = Array.from({ length: 5000 }, (_, index) => [index]);
  const relay = lua.run("return function(callback, ...) return callback(...) end");
  assert.deepEqual(
    relay((...received) => received, ...values),
    values,
  );
});
