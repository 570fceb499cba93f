// Where a function was defined, and in what text.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { hashSource, readProfile } from "../../../dist/trace/index.js";
import { project } from "../../support/cli.js";
import { TIERS } from "../../support/lua-tiers.js";
import { createMarkingLua } from "../../support/recorded-lua.js";
import { folderWithTrace, TRACE } from "../../trace/support/command.js";

const TWINS = `local a, b = { run = function() mark() end }, { run = function() mark() end }
for _ = 1, 10 do a.run(); b.run() end`;

async function scriptFrames(options, work) {
  const lua = await createMarkingLua(options);
  const session = lua.profiler.start();
  work(lua);
  const { stacks } = readProfile(session.stop());
  const frames = stacks.flatMap(({ locations }) => locations.map(({ frame }) => frame));
  return [...new Set(frames)].filter(({ kind }) => kind === "script");
}

for (const [tier, options] of Object.entries(TIERS)) {
  test(`two functions on one line are two frames, ${tier}`, async () => {
    const frames = await scriptFrames(options, (lua) => lua.run(TWINS, { name: "t.lua" }));
    assert.deepEqual(frames.map(({ name }) => name).sort(), [
      "<main> (t.lua:0)",
      "run (t.lua:1:22)",
      "run (t.lua:1:55)",
    ]);
  });
}

describe("a function has its column and the hash of its file", () => {
  const LINES = [
    "--[[ a comment",
    "é ]] local function first() mark() end",
    `local text = "\\`,
    `" local second = function() mark() end; first(); second()`,
  ];
  const WAYS = {
    run: (lua, file) => lua.run(file, { name: "t.lua" }),
    addModule: (lua, file) => {
      lua.addModule("t", file);
      lua.run("require 't'");
    },
    loadfile: (lua, file) => {
      lua.setGlobal("file", file);
      lua.run(`io.open("t.lua", "w"):write(file):close(); loadfile("t.lua")()`);
    },
    require: (lua, file) => {
      lua.setGlobal("file", file);
      lua.run(`io.open("t.lua", "w"):write(file):close(); require "t"`);
    },
  };

  async function assertPlaces(way, text) {
    const file = Buffer.from(text);
    const frames = await scriptFrames({}, (lua) => way(lua, file));
    assert.deepEqual(
      frames
        .filter(({ chunk }) => chunk.endsWith("t.lua"))
        .map((frame) => [frame.functionName, frame.definedColumn, frame.sourceHash]),
      [
        ["<main>", 0, hashSource(file)],
        ["first", 13, hashSource(file)],
        ["second", 18, hashSource(file)],
      ],
    );
  }

  for (const [name, way] of Object.entries(WAYS)) {
    test(name, async () => {
      await assertPlaces(way, LINES.join("\n"));
      await assertPlaces(way, `\uFEFF${LINES.join("\r\n")}\r\n`);
      await assertPlaces(way, ["#!/usr/bin/env lua", "-".repeat(5000), ...LINES].join("\r\n"));
    });
  }

  test("load, with a reader that gives a byte at a time", () =>
    assertPlaces((lua, file) => {
      lua.setGlobal("file", file);
      lua.run(`load(file:gmatch("."), "@t.lua")()`);
    }, LINES.join("\r\n")));
});

test("a chunk that is loaded again with other text is not taken for the first", async () => {
  const frames = await scriptFrames({}, (lua) => {
    lua.run("mark() -- one", { name: "t.lua" });
    lua.run("mark() -- two", { name: "t.lua" });
  });
  assert.deepEqual(
    frames.map(({ sourceHash }) => sourceHash),
    ["mixed"],
  );
});

test("a precompiled chunk has no hash", async () => {
  const frames = await scriptFrames({}, (lua) =>
    lua.run(lua.run(`return string.dump(load("mark()", "@t.lua"))`)),
  );
  assert.deepEqual(
    frames.map(({ sourceHash }) => sourceHash),
    [null],
  );
});

test("the jiterpreter's report and profile tell apart functions that differ only in column", (t) => {
  const { run, read } = project(t, {
    "main.lua": `local list = { function(n) return n + n end, function(n) return n + n end }
      for round = 1, 300 do list[round % 3 == 0 and 1 or 2](round) end`,
  });
  const flags = ["--jit-threshold", "0", "--instrument", "main.pgo", "main.lua"];
  run(flags);
  run(flags);
  const { functions } = JSON.parse(read("main.pgo"));
  assert.deepEqual(
    functions
      .filter(({ name }) => name === "<anonymous>")
      .map(({ definedColumn, entries }) => [definedColumn, entries])
      .sort(),
    [
      [16, 200],
      [46, 400],
    ],
  );
  const { calls } = functions.find(({ name }) => name === "<main>");
  assert.deepEqual(calls[0].slice(2), [
    "<anonymous> (main.lua:1:46)",
    400,
    "<anonymous> (main.lua:1:16)",
    200,
  ]);

  const { samplepoint } = folderWithTrace(t, read("main.nettrace"));
  const { stdout } = samplepoint("report", "--jit", TRACE);
  assert.match(stdout, /<anonymous> \(main\.lua:1:16\)/);
  assert.match(stdout, /<anonymous> \(main\.lua:1:46\)/);
});
