import assert from "node:assert/strict";
import { test } from "node:test";
import { createQuickJS } from "../../../dist/quickjs/index.js";
import { collectGarbage } from "../../support/collector.js";

const quickjs = await createQuickJS();
quickjs.run(`
  class Base { describe() { return "I am " + this.name } }
  class Plugin extends Base {
    #calls = 0;
    name = "tax";
    options = { rates: [1], since: new Date(0), bytes: new Uint8Array(1) };
    run(price) { this.#calls++; return price * 2 }
    get calls() { return this.#calls }
    set calls(calls) { this.#calls = calls }
    async later() { return this.name }
  }
  var plugin = new Plugin();
  const isPlugin = (value) => value === plugin, same = (value) => value;`);

test("an object's method has the script's object for `this`", () => {
  const { first, second } = quickjs.run(`
    const counter = { n: 0, next() { return ++this.n } };
    ({ first: counter, second: { ...counter, n: 10 } })`);
  assert.deepEqual([first.next(), first.next(), second.next()], [1, 2, 11]);
  assert.equal(quickjs.run("counter.n"), 2);
  assert.equal(first.next, second.next);
});

test("an instance has its class's methods and accessors, and still compares as its data", async () => {
  const { default: plugin } = quickjs.run("export default new Plugin()");
  assert.equal(plugin.run(4), 8);
  assert.equal(plugin.calls, 1);
  plugin.calls = 5;
  assert.equal(plugin.calls, 5);
  assert.equal(plugin.describe(), "I am tax");
  assert.equal(await plugin.later(), "tax");
  assert.deepEqual(Object.keys(plugin), ["name", "options"]);
  assert.deepEqual(quickjs.run("new Base()"), {});
});

test("an exported class can be constructed", () => {
  const Plugin = quickjs.getGlobal("Plugin");
  assert.equal(new Plugin().run(1), 2);
});

test("a subclass of Array or Map keeps its contents and gains its methods", () => {
  const [stack, names] = quickjs.run(`[
    (class extends Array { peek() { return this.at(-1) } }).of(1, 2),
    new (class extends Map { get() {} count() { return this.size } })([[1, "one"]]),
  ]`);
  assert.deepEqual(stack, [1, 2]);
  assert.deepEqual([stack.peek(), names.count(), names.get(1)], [2, 1, "one"]);
});

test("a method and its copy agree on the fields that hold primitives", () => {
  const counter = quickjs.run(
    "({ n: 0, next() { return ++this.n }, get twice() { return 2 * this.n } })",
  );
  counter.next();
  assert.deepEqual([counter.n, counter.twice], [1, 2]);
  counter.n = 10;
  assert.deepEqual([counter.next(), counter.n, counter.twice], [11, 11, 22]);
});

test("a function that has no `this` leaves the copy and the original alone", () => {
  const saved = quickjs.run("var state = { lives: 3, log: () => {} }; state");
  quickjs.run("state.lives = 2");
  saved.log();
  assert.deepEqual([saved.lives, quickjs.run("state.lives")], [3, 2]);
});

test("an instance goes back as a copy of the same class, with the host's changes", () => {
  const saved = quickjs.getGlobal("plugin");
  saved.options.rates.push(2);
  quickjs.run("plugin.name = 'changed since'");
  const inspect = quickjs.run(
    "(it) => [isPlugin(it), it instanceof Plugin, it.describe(), it.options.rates]",
  );
  assert.deepEqual(inspect(saved), [false, true, "I am tax", [1, 2]]);
  quickjs.run("plugin.name = 'tax'");
});

test("a copy is written as JSON from its own data, also after close", async () => {
  const other = await createQuickJS();
  const copy = other.run("new (class { x = 1; toJSON() { return { x: this.x } } })()");
  copy.x = 2;
  other.close();
  assert.equal(JSON.stringify(copy), '{"x":2}');
});

test("generators, iterable classes and subclasses of Error have their methods", () => {
  const [numbers, range, error] = quickjs.run(`[
    (function* () { yield 1; yield 2; yield 3 })(),
    new (class { *[Symbol.iterator]() { yield this.constructor === Object } })(),
    new (class extends TypeError { shout() { return this.message + "!" } })("no"),
  ]`);
  assert.deepEqual(numbers.next(), { value: 1, done: false });
  assert.deepEqual([...numbers], [2, 3]);
  assert.deepEqual([...range], [false]);
  assert.equal(error.shout(), "no!");
});

test("a loop that only awaits the script keeps none of the promises", async () => {
  quickjs.run("async function large() { return 'x'.repeat(1e6) }");
  const before = quickjs.memoryUsage();
  for (let call = 0; call < 20; call++) {
    await quickjs.call("large");
  }
  assert.ok(quickjs.memoryUsage() < before + 3e6);
});

test("a script is not given the host's object that its function is called on", () => {
  const holder = { secret: 1, peek: quickjs.run(`"use strict"; (function () { return this })`) };
  assert.equal(holder.peek(), undefined);
});

test("a proxy with an endless chain of prototypes still crosses", () => {
  const source = "{ const endless = () => new Proxy({}, { getPrototypeOf: endless }); endless() }";
  assert.deepEqual(quickjs.run(source), {});
});

test("the original goes when its copy is released or collected", async () => {
  const large = () => quickjs.run("new (class { #bytes = new Uint8Array(1e7); run() {} })()");
  const before = quickjs.memoryUsage();

  const released = large();
  quickjs.release(released);
  assert.ok(quickjs.memoryUsage() < before + 1e6);
  assert.throws(() => released.run(), /has been released/);

  large();
  assert.ok(quickjs.memoryUsage() > before + 9e6);
  await collectGarbage();
  quickjs.run("");
  assert.ok(quickjs.memoryUsage() < before + 1e6);
});
