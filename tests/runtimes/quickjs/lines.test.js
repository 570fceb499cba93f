import assert from "node:assert/strict";
import { test } from "node:test";
import { createQuickJS } from "../../../dist/quickjs/index.js";
import { profileEmbedded } from "./support/embedder.js";
import { profileScript } from "./support/recorded.js";

function lineOf(profile, line) {
  return profile.lines.find((row) => row.line === line && !row.caller) ?? { selfMs: 0, totalMs: 0 };
}

async function selfShares(source, lines) {
  const profile = await profileEmbedded(source, { intervalMs: 0.1 });
  return lines.map((line) => (100 * lineOf(profile, line).selfMs) / profile.durationMs);
}

test("each calling line has the total of what it called", async () => {
  const profile = await profileScript(`function twice() {
      mark(); mark();
    }
    twice();
    mark();`);

  assert.ok(Math.abs(lineOf(profile, 2).totalMs - 20) <= 1.5);
  assert.ok(Math.abs(lineOf(profile, 4).totalMs - 20) <= 1.5);
  assert.ok(Math.abs(lineOf(profile, 5).totalMs - 10) <= 1.5);
});

test("a loop's time is spread over the lines of its body, as they run", async () => {
  const step = "x = x ^ i; ";
  const [light, never, heavy] = await selfShares(
    `(function () { for (var x = 0, i = 0; i < 3e4; i++) {
       ${step.repeat(300)}
       if (x < 0) {
         ${step.repeat(200)}
       }
       ${step.repeat(900)}
     } })()`,
    [2, 4, 6],
  );

  assert.ok(never < 1, `${never}`);
  assert.ok(Math.abs(light - 25) < 3, `${light}`);
  assert.ok(Math.abs(heavy - 75) < 3, `${heavy}`);
});

test("a slow operator is blamed on its own line", async () => {
  const [slow] = await selfShares(
    `const big = 3n ** 5000n; let x = 0;
     for (let i = 0; i < 300; i++) {
       x = x + i; x = x + i;
       big * big;
       x = x + i; x = x + i;
     }`,
    [4],
  );
  assert.ok(slow > 95, `${slow}`);
});

for (const operation of ["name + name", "x % 3.5"]) {
  test(`a long line keeps its time before ${operation}`, async () => {
    const [long] = await selfShares(
      `(function () { for (var x = 0, name = "a", i = 0; i < 3e4; i++) {
         ${"x = x ^ i; ".repeat(100)}
         var made = ${operation};
       } })()`,
      [2],
    );
    assert.ok(long > 60, `${long}`);
  });
}

// Each marks on the line that says so, and nowhere else.
const PLACES = {
  "a property of `this`, after a branch not taken": `if (!this) {
      throw new Error("never");
    }
    return this.slow; // here`,
  "a later declaration of one statement": `var first = Math.PI,
      second = this.slow; // here`,
  "a later link of a chain": `return this
      .self
      .slow // here
      .other`,
  "a property of a pattern": `const {
      self,
      slow, // here
      other,
    } = this;`,
  "a pattern after another statement": `const self = this;
    const [first] = // here
      self;`,
  "a store of a literal of several lines": `this.slow = { // here
      size: 1,
    };`,
  "a store of a choice": `this.slow = this // here
      ? 1
      : 2;`,
  "a choice for a key": `this[this // here
      ? "slow"
      : "other"];`,
  "a class's static block": `class Tables { // here
      static { mark(); }
      unused() {}
    }`,
  "a call whose arguments go on for lines": `mark( // here
      Math.PI,
      Math.E,
    );`,
  "such a call with a spread": `mark( // here
      ...[Math.PI],
    );`,
  "the steps of an iterator": `for (const _ of this) // here
      if (!this) throw new Error("never");`,
  "the last part of a `for`": `for (let turns = 0; turns++ < 2; this.slow) // here
      if (!this) throw new Error("never");`,
};

for (const [place, body] of Object.entries(PLACES)) {
  test(`the time of ${place} is on its own line`, async () => {
    const source = `({
      get slow() { mark(); return this; }, set slow(_) { mark(); }, get self() { return this; },
      [Symbol.iterator]: (left = 3) => ({ next: () => (mark(), { done: --left < 0 }) }),
      run() {
        ${body}
      },
    }).run();`;
    const { lines } = await profileScript(source);

    const busy = lines.filter((row) => row.name.startsWith("run") && row.totalMs > 5);
    const line = source.split("\n").findIndex((text) => text.endsWith("// here")) + 1;
    assert.deepEqual(
      busy.map((row) => row.line),
      [line],
    );
  });
}

const NEVER_RUN = {
  "a function's last branch": `if (value < 0) {
      value = -value;
    }`,
  "a `break`": `while (value-- > 0) { if (value < 0) {
      break;
    } value = 0; }`,
  "an arm of a choice": `const list = value >= 0 ? [] :
      null;
    return [list];`,
  "what follows `??`": `const size = value ??
      0;
    return size;`,
  "what follows `||`": `const size = ~value ||
      1;
    return size;`,
  "what follows `?.`": `const size = value.none?.first
      .size;
    return size;`,
  "a `case`": `switch (value) { case -1:
      value++; break;
    case -2: }`,
  "a function that is declared after a `return`": `return value;
    function unused() {}`,
};

for (const [place, body] of Object.entries(NEVER_RUN)) {
  test(`${place} gets no time while it does not run`, async () => {
    const source = `function check(value) { ${body} }
      for (let i = 0; i < 1e5; i++) check(i);`;
    const [first, never] = await selfShares(source, [1, 2]);
    assert.ok(first > 0);
    assert.equal(never, 0);
  });
}

test("each field of a class has its own line", async () => {
  const [small, large] = await selfShares(
    `class Grid {
       size = 0;
       cells = [[], [], [], []];
     }
     for (let i = 0; i < 2e4; i++) new Grid();`,
    [2, 3],
  );
  assert.ok(large > small && small > 0, `${small} ${large}`);
});

for (const perf of [false, true]) {
  test(`an error's stack has the line that failed, with perf: ${perf}`, async () => {
    const quickjs = await createQuickJS({ perf });
    const failingLineOf = (body) =>
      quickjs.run(
        `try { (function () { ${body} }).call({}); } catch ({ stack }) { +/:(\\d+):/.exec(stack)[1]; }`,
        { name: "t.js" },
      );
    assert.equal(failingLineOf("if (!this) throw 1;\n return this.none.size;"), 2);
    assert.equal(failingLineOf("\n this.none.size = this\n ? 1\n : 2;"), 2);
  });
}
