import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua } from "../../dist/lua/index.js";
import { profileOf } from "../support/profile.js";
import { assertTime, createGame, DRAW, UPDATE } from "./support/game.js";

const labelled = (bytes, labels) => profileOf(bytes, { filter: { labels } });

test("labels nest, and end with a return or a throw", async (t) => {
  const { lua } = await createGame(t);
  const { profiler } = lua;
  const session = profiler.start();
  const result = profiler.withLabels({ plugin: "tax", paid: true }, () => {
    const fail = () => lua.run("draw(30) error('boom')");
    assert.throws(() => profiler.withLabels({ plugin: 7 }, fail), /boom/);
    lua.call("update", 20);
    return "done";
  });
  lua.call("update", 50);
  const bytes = session.stop();

  assert.equal(result, "done");
  assertTime(labelled(bytes, { plugin: 7, paid: true }), DRAW, 30);
  assertTime(labelled(bytes, { plugin: "tax" }), UPDATE, 20);
  assertTime(labelled(bytes, { plugin: "tax" }), DRAW, 0, 0);
});

test("a script can neither change a pinned label nor crowd it out", async (t) => {
  const { lua } = await createGame(t);
  const ring = lua.profiler.start({ keepSeconds: 0.2 });
  lua.run(`label = require("samplepoint").label
    label("plugin", "innocent")
    for number = 1, 15 do label("filler" .. number, "x") end`);
  lua.profiler.withLabels({ plugin: "tax", tenant: "a" }, () =>
    lua.run(`update(1000) label("plugin", nil) label("plugin", "innocent") draw(50)`),
  );
  lua.call("update", 30);
  const bytes = ring.stop();

  assertTime(labelled(bytes, { plugin: "tax", tenant: "a", filler15: "x" }), DRAW, 50);
  assertTime(labelled(bytes, { plugin: "innocent" }), DRAW, 0, 0);
  assertTime(labelled(bytes, { plugin: "innocent" }), UPDATE, 30);
});

test("async work is labelled up to its first await", async (t) => {
  const { lua } = await createGame(t);
  const session = lua.profiler.start();
  await lua.profiler.withLabels({ plugin: "tax" }, async () => {
    lua.call("update", 20);
    await null;
    lua.call("draw", 20);
  });
  const profile = labelled(session.stop(), { plugin: "tax" });
  assertTime(profile, UPDATE, 20);
  assertTime(profile, DRAW, 0, 0);
});

test("work still runs when nested calls pass the limit, and the trace says so", async (t) => {
  const { lua } = await createGame(t);
  const { profiler } = lua;
  const full = Object.fromEntries(Array.from({ length: 16 }, (_, at) => [`key${at}`, at]));
  const session = profiler.start();
  profiler.withLabels(full, () => profiler.withLabels({ more: 1 }, () => lua.call("draw", 20)));
  const profile = labelled(session.stop(), full);
  assertTime(profile, DRAW, 20);
  assert.match(profile.warnings[0].message, /limit of 16/);
});

for (const perf of [true, false]) {
  test(`the ${perf ? "perf" : "plain"} build checks its arguments, and needs no session`, async () => {
    const lua = await createLua({ perf });
    const { profiler } = lua;
    const tooMany = { ...Array.from({ length: 17 }, () => "x") };
    for (const [labels, error] of [
      [null, /must be an object/],
      [new Map([["plugin", "tax"]]), /must be an object/],
      [{ plugin: undefined }, /"plugin" must be a string or number or boolean, not undefined/],
      [{ "": "tax" }, /must not be empty/],
      [tooMany, /up to 16 labels/],
    ]) {
      assert.throws(() => profiler.withLabels(labels, assert.fail), error);
    }
    assert.throws(() => profiler.withLabels({}), /must be a function/);

    assert.equal(
      profiler.withLabels({}, () => 1),
      1,
    );
    assert.equal(
      profiler.withLabels({ plugin: "tax" }, () => lua.run("return 2")),
      2,
    );
    profiler.withLabels({ plugin: "tax" }, () => lua.close());
    assert.equal(
      profiler.withLabels({ plugin: "tax" }, () => 3),
      3,
    );
  });
}
