import assert from "node:assert/strict";
import { test } from "node:test";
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
