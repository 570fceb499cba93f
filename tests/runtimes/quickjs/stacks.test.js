import assert from "node:assert/strict";
import { test } from "node:test";
import { profileOf } from "../../support/profile.js";
import { bareStacks, record } from "../../support/recorded-lua.js";
import { createMarkingQuickJS, markedStacks, profileScript } from "./support/recorded.js";

const CASES = {
  "an exception leaves no frame behind": [
    `function fail() { mark(); throw new Error("x"); }
     function attempt() { try { [1].forEach(fail); } catch { mark(); } }
     attempt(); mark();`,
    ["<main>;attempt;Array.prototype.forEach;fail", "<main>;attempt", "<main>"],
  ],
  "a generator shows under whoever resumed it": [
    `function* steps() { mark(); yield; try { yield; } finally { mark(); } }
     const generator = steps();
     function first() { generator.next(); generator.next(); }
     function second() { generator.return(); }
     first(); second();`,
    [
      "<main>;first;Generator.prototype.next;steps",
      "<main>;second;Generator.prototype.return;steps",
    ],
  ],
  "an async function is under its caller until it waits, and then a root": [
    `async function load() { mark(); await null; parse(); }
     function parse() { mark(); }
     load();`,
    ["<main>;load", "load;parse"],
  ],
  "an async generator and a promise's callbacks run as jobs": [
    `async function* rows() { await null; mark(); yield 1; }
     rows().next().then(function shown() { mark(); }).finally(function tidy() { mark(); });`,
    ["rows", "shown", "tidy"],
  ],
  "what an await or a return sets off is under its function, once": [
    `const thenable = { get then() { mark(); } };
     async function waits() { await thenable; await thenable; }
     async function nests(depth) { if (depth > 0) nests(depth - 1); else return thenable; }
     async function* streams() { await thenable; await thenable; }
     waits(); nests(1); streams().next();`,
    [
      "<main>;waits;get then",
      "<main>;nests;nests;get then",
      "<main>;AsyncGenerator.prototype.next;streams;get then",
      "waits;get then",
      "streams;get then",
    ],
  ],
  "following a promise is under the function that returned it or resolved with it": [
    `const thenable = { then() { mark(); } };
     const returns = async () => thenable;
     returns();
     new Promise(function resolves(resolve) { resolve(thenable); });
     Promise.resolve().then(function chains() { return thenable; });`,
    ["returns;then", "resolves;then", "chains;then"],
  ],
  "a job that is in no function of the script's is not idle": [
    `Promise.resolve({ valueOf: mark }).then(Math.abs);`,
    ["<promise job>;Math.abs"],
  ],
  "accessors, proxies and conversions are calls": [
    `const box = { get size() { mark(); }, set size(value) { mark(); }, valueOf() { mark(); } };
     box.size; box.size = 1; +box;
     new Proxy({}, { has() { mark(); } }).x; "x" in new Proxy({}, { has() { mark(); } });`,
    ["<main>;get size", "<main>;set size", "<main>;valueOf", "<main>;has"],
  ],
  "a bound function shows as its target": [
    `function target() { mark(); } target.bind(null).bind(null)();`,
    ["<main>;target"],
  ],
  "constructors nest through super": [
    `class Base { constructor() { mark(); } } class Derived extends Base {} new Derived();`,
    ["<main>;Derived;Base"],
  ],
  "builtins that call back stay between their caller and callback": [
    `[2, 1].sort(function compare() { mark(); });
     JSON.stringify({ toJSON() { mark(); } });
     "a".replace(/a/, function replacer() { mark(); });`,
    [
      "<main>;Array.prototype.sort;compare",
      "<main>;JSON.stringify;toJSON",
      "<main>;String.prototype.replace;RegExp.prototype[Symbol.replace];replacer",
    ],
  ],
  "a function that has re-entered the interpreter is still one frame": [
    `function long() { for (let i = 0; i < 1e5; i++); mark(); } long(); mark();`,
    ["<main>;long", "<main>"],
  ],
  "a stack overflow is caught and leaves no frame behind": [
    `function dive() { dive(); } try { dive(); } catch { mark(); }`,
    ["<main>"],
  ],
};

for (const [behaviour, [source, expected]] of Object.entries(CASES)) {
  test(behaviour, async () => {
    assert.deepEqual(await markedStacks(source), expected);
  });
}

test("the host's functions nest with the guest's, also when they throw", async () => {
  const quickjs = await createMarkingQuickJS();
  quickjs.setGlobal("relay", () => {
    quickjs.call("inner");
    throw new Error("from the host");
  });
  const source = `function inner() { mark(); }
    function outer() { try { relay(); } catch { mark(); } }`;
  quickjs.run(source);

  assert.deepEqual(bareStacks(record(quickjs, () => quickjs.call("outer"))), [
    "outer;relay;inner;mark",
    "outer;mark",
  ]);
});

test("a deep stack is whole", async () => {
  const profile = await profileScript("function dive(n) { n ? dive(n - 1) : mark(); } dive(200);");
  assert.deepEqual(bareStacks(profile), [`<main>;${"dive;".repeat(201)}mark`]);
});

test("a callspec leaves out builtins and host functions alike", async () => {
  const source = "[1].forEach(function visit() { mark(); });";
  assert.deepEqual(bareStacks(await profileScript(source, { callspec: "-C:[C]" })), [
    "<main>;visit",
  ]);
});

for (const [how, body, expected] of [
  ["awaits it", "await load();", "waits;[marshal]"],
  ["awaits it among others", "await Promise.all([1, load()]);", "waits;[marshal]"],
  ["awaits a function that returns it", "await (async () => load())();", "waits;[marshal]"],
  ["is its callback", "await load().then(function takes() {});", "takes;[marshal]"],
]) {
  test(`a host's promise is copied under the function that ${how}`, async () => {
    const quickjs = await createMarkingQuickJS();
    const mark = quickjs.getGlobal("mark");
    const value = {
      get row() {
        return mark();
      },
    };
    quickjs.setGlobal("load", () => new Promise((resolve) => setImmediate(resolve, value)));
    quickjs.run(`async function waits() { ${body} }`, { name: "t.js" });
    const session = quickjs.profiler.start();
    await quickjs.call("waits");
    assert.deepEqual(bareStacks(profileOf(session.stop())), [expected]);
  });
}
