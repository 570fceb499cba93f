// Overflows QuickJS's stack in many ways, and prints which of them did not end in its own error.
import { createQuickJS } from "../../../../dist/quickjs/index.js";

const WAYS = [
  "(function f() { depth++; f() })()",
  "({ get a() { return this.a } }).a",
  "(function f() { [1].map(f) })()",
  "(function f() { 'a'.replace(/a/, f) })()",
  "[...(function* g() { yield* g() })()]",
  "(function f() { relay(f) })()",
  "nest((inner) => new Proxy(inner, {})).a",
  "String(nest((inner) => [inner]))",
  "nest((inner) => [inner]).flat(Infinity)",
  "JSON.stringify(nest((inner) => [inner]))",
  "JSON.parse('['.repeat(1e5))",
  "eval('('.repeat(1e5))",
  "eval('{'.repeat(1e5))",
  "eval('!'.repeat(1e5))",
  "new RegExp('(?:'.repeat(1e5))",
];

const quickjs = await createQuickJS({ perf: true });
quickjs.setGlobal("relay", (callback) => callback());
quickjs.run("var depth = 0; const nest = (wrap) => Array(3e4).fill().reduce(wrap, {})");
quickjs.profiler.start();

const uncaught = WAYS.filter(
  (way) => !/stack/.test(quickjs.run(`try { ${way}; "" } catch (error) { error.message }`)),
);
console.log(JSON.stringify({ depth: quickjs.getGlobal("depth"), uncaught }));
