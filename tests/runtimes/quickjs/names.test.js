import assert from "node:assert/strict";
import { test } from "node:test";
import { record } from "../../support/recorded-lua.js";
import { holdsText } from "../../support/utf16.js";
import { createMarkingQuickJS, markedStacks, profileScript } from "./support/recorded.js";

/** Each calls one function, which calls `mark()`. */
const NAMES = [
  ["declared", "function declared() { mark(); } const alias = declared; alias();"],
  ["own", "const outer = function own() { mark(); }; outer();"],
  ["arrow", "const arrow = () => { mark(); }; arrow();"],
  ["later", "let later; later = function () { mark(); }; later();"],
  ["key", "({ key: function () { mark(); } }).key();"],
  ["method", "new (class { method() { mark(); } })().method();"],
  ["#hidden", "(class A { static #hidden() { mark(); } static x = A.#hidden(); });"],
  ["get #größe", "(class A { static get #größe() { mark(); } static x = A.#größe; });"],
  ["set #size", "(class A { static set #size(_) { mark(); } static x = (A.#size = 1); });"],
  ["Shape", "class Shape { constructor() { mark(); } } new Shape();"],
  ["<class fields>", "new (class { size = mark(); })();"],
  ["<class fields>", "(class { static size = mark(); });"],
  ["<static block>", "(class { static { mark(); } });"],
  ["handler", "new (class { handler = () => { mark(); }; })().handler();"],
  ["[Symbol.iterator]", "({ [Symbol.iterator]() { mark(); } })[Symbol.iterator]();"],
  ["M.f", "const M = {}; M.f = function () { mark(); }; M.f();"],
  ["A.prototype.b", "function A() {} A.prototype.b = () => { mark(); }; new A().b();"],
  ["found", "const M = {}; [M][0].found = () => { mark(); }; M.found();"],
  ["größe𝒳", "function größe𝒳() { mark(); } größe𝒳();"],
  ["<anonymous>", "(() => { mark(); })();"],
  ["<anonymous>", "const M = {}; M['secret text'] = () => { mark(); }; M['secret text']();"],
  ["<anonymous>", "const M = {}; M.f = [() => { mark(); }]; M.f[0]();"],
];

for (const [name, source] of NAMES) {
  test(`${name} is the name in: ${source}`, async () => {
    const [stack] = await markedStacks(source);
    assert.equal(stack.split(";").at(-1), name);
  });
}

test("a frame has its file and the line that defines it", async () => {
  const profile = await profileScript("\nfunction update() {\n mark();\n}\nupdate();");
  assert.deepEqual([...profile.stacks.keys()], ["<main> (t.js:0);update (t.js:2);mark"]);
});

test("closures of one function keep their own computed names", async () => {
  const source = `for (const key of ["up", "down"]) ({ [key]() { mark(); } })[key]();`;
  assert.deepEqual(await markedStacks(source), ["<main>;up", "<main>;down"]);
});

test("a name that is a getter is never run", async () => {
  const source = `const [f] = [() => { mark(); }];
    Object.defineProperty(f, "name", { get() { throw new Error("was run"); } }); f();`;
  assert.deepEqual(await markedStacks(source), ["<main>;<anonymous>"]);
});

test("builtins go by their owner, however they are reached", async () => {
  const source = `const slow = { valueOf: mark, toString: mark };
    const { floor } = Math; floor(slow);
    parseInt(slow); new Date(slow); new Uint8Array(1).fill(slow);
    Object.getOwnPropertyDescriptor(RegExp.prototype, "flags").get.call({ get global() { mark(); } });`;
  assert.deepEqual(await markedStacks(source), [
    "<main>;Math.floor",
    "<main>;parseInt",
    "<main>;Date",
    "<main>;TypedArray.prototype.fill",
    "<main>;Function.prototype.call;get RegExp.prototype.flags;get global",
  ]);
});

test("evaluated source stays out of the trace", async () => {
  const quickjs = await createMarkingQuickJS();
  const session = quickjs.profiler.start();
  quickjs.run(`eval("mark(); 'password'"); new Function("mark(); 'password'")();`);
  const trace = Buffer.from(session.stop());

  assert.ok(holdsText(trace, "<input>"));
  assert.ok(!holdsText(trace, "password") && !trace.includes("password"));
});

for (const [file, code] of [
  ["list.tpl", "//# sourceURL=list.tpl\n(() => { mark(); })();"],
  ["webpack://app/./a.js?", "(() => { mark(); })();\r\n//# sourceURL=webpack://app/./a.js? \r\n"],
  ["last", "//# sourceURL=first\n(() => { mark(); })(); //# sourceURL=last"],
  ["<input>", "(() => { mark(); })(); '//# sourceURL=quoted'"],
  ["<input>", "(() => { mark(); })(); //# sourceURL=two words"],
]) {
  test(`evaluated code is in the file ${file}: ${JSON.stringify(code)}`, async () => {
    for (const run of ["eval(code)", "(0, eval)(code)", "new Function(code)()"]) {
      const { stacks } = await profileScript(`const code = ${JSON.stringify(code)}; ${run};`);
      const callers = [...stacks.keys()].map((stack) => stack.split(";").at(-2));
      assert.deepEqual(
        callers.map((name) => name.replace(/:[\d:]+\)$/, "")),
        [`<anonymous> (${file}`],
      );
    }
  });
}

test("a function that is freed before the stop keeps its name, and a new one gets its own", async () => {
  const quickjs = await createMarkingQuickJS();
  const profile = record(quickjs, () => {
    quickjs.run("(function one() { mark(); })()", { name: "7" });
    quickjs.run("(function two() { mark(); })()", { name: "7" });
  });
  assert.deepEqual(
    [...profile.stacks.keys()],
    ["<main> (7:0);one (7:1);mark", "<main> (7:0);two (7:1);mark"],
  );
});
