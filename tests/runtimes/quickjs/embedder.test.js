// An app that uses QuickJS's own C API, and makes no call of ours.
import assert from "node:assert/strict";
import { test } from "node:test";
import { bareStacks } from "../../support/recorded-lua.js";
import { profileEmbedded } from "./support/embedder.js";

/** Only the app's own code takes this long. */
const SLOW_MS = 7;

async function slowStacks(source) {
  const { succeeded, stacks } = await profileEmbedded(source);
  assert.ok(succeeded);
  return bareStacks({ stacks: new Map([...stacks].filter(([, ms]) => ms > SLOW_MS)) });
}

test("a C function is timed and named, and may call back", async () => {
  assert.deepEqual(await slowStacks("paint(function inner() { paint(); });"), [
    "<main>;paint",
    "<main>;paint;inner;paint",
  ]);
});

test("a function with data and a callable class go by their name property", async () => {
  const source = `paintWithData();
    Object.defineProperty(paintWithData, "name", { value: "withData" });
    paintWithData(function inner() { paint(); });
    globalThis.widget = createWidget();
    Object.defineProperty(widget, "name", { value: "button" })();`;
  assert.deepEqual(await slowStacks(source), [
    "<main>;<C function>",
    "<main>;withData",
    "<main>;withData;inner;paint",
    "<main>;button",
    "[gc]",
  ]);
});

test("a finalizer is the collector's, under the function that dropped the object", async () => {
  const source = "function drop() { createWidget(); } drop();";
  assert.deepEqual(await slowStacks(source), ["<main>;drop;[gc]"]);
});

test("a second runtime nests inside the first, with its jobs", async () => {
  const other = "(async function other() { paint(); await null; paint(); })()";
  const source = `function first() { inOtherRuntime("${other}"); paint(); } first();`;
  assert.deepEqual(await slowStacks(source), [
    "<main>;first;inOtherRuntime;<main>;other;paint",
    "<main>;first;inOtherRuntime;other;paint",
    "<main>;first;paint",
  ]);
});

for (const [where, endless] of [
  ["spin", "for (;;);"],
  ["RegExp.prototype.exec", `/(a+)+b/.exec("a".repeat(99));`],
]) {
  test(`the app's interrupt handler still ends ${where}, and is timed`, async () => {
    const source = `function spin() { ${endless} } interruptAfter(20); spin();`;
    const { succeeded, functions } = await profileEmbedded(source);

    assert.equal(succeeded, false);
    const [, { selfMs }] = [...functions].find(([name]) => name.startsWith(where));
    assert.ok(selfMs >= 198, `${selfMs}`);
  });
}
