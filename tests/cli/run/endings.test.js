import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { DEFINE_BUSY, project } from "../../support/cli.js";

/** A project whose script works, says so, and then runs `ending`. */
function endingWith(t, ending) {
  const source = `${DEFINE_BUSY}busy(); print("ready"); io.flush(); ${ending}`;
  const { run, start, profile } = project(t, { "main.lua": source });
  const assertTraceIsWhole = () => {
    assert.equal(profile().truncated, false);
    assert.ok(profile().functions.has("busy (main.lua:1)"));
  };
  return { run, start, assertTraceIsWhole };
}

const FINALIZED = "kept = setmetatable({}, {__gc = function() io.write('finalized') end})";

for (const [ending, exitCode, lastOutput, message] of [
  ["io.write('a'); error('boom')", 1, "a", /^lua: main\.lua:2: boom\nstack traceback:/],
  ["local function f() return 1 + f() end; f()", 1, "", /stack overflow/],
  ["io.write('a'); os.exit(7)", 7, "a", /^samplepoint: wrote/],
  ["os.exit(false)", 1, "", /^samplepoint: wrote/],
  [`${FINALIZED}; os.exit(true, true)`, 0, "finalized", /^samplepoint: wrote/],
  [`${FINALIZED}; pcall(coroutine.wrap(os.exit), 4, true)`, 4, "finalized", /^samplepoint: wrote/],
]) {
  test(`exit code ${exitCode} and a whole trace follow ${ending}`, (t) => {
    const { run, assertTraceIsWhole } = endingWith(t, ending);
    const { status, stdout, stderr } = run();
    assert.deepEqual({ status, stdout }, { status: exitCode, stdout: `ready\n${lastOutput}` });
    assert.match(stderr, message);
    assertTraceIsWhole();
  });
}

test("a syntax error is the script's failure", (t) => {
  const { status, stderr } = project(t, { "main.lua": "x = = 1" }).run();
  assert.equal(status, 1);
  assert.match(stderr, /^lua: main\.lua:1: unexpected symbol/);
});

test("a crash of the module leaves a whole trace", (t) => {
  const nesting = "local function nest() string.gsub('a', 'a', nest) end; pcall(nest)";
  const { run, assertTraceIsWhole } = endingWith(t, nesting);
  const { status, stderr } = run(["main.lua"], { nodeOptions: ["--stack-size=90"] });
  assert.match(stderr, /^samplepoint: the WebAssembly module crashed: RangeError/);
  assert.equal(status, 1);
  assertTraceIsWhole();
});

for (const [activity, ending] of [
  ["a busy loop that catches errors", "while true do pcall(busy) end"],
  ["a runaway pattern match", "string.find(('a'):rep(60), ('a*'):rep(40) .. 'b')"],
  ["a wait for standard input", "io.read()"],
]) {
  test(`Ctrl-C ends ${activity} with 130 and a whole trace`, async (t) => {
    const { start, assertTraceIsWhole } = endingWith(t, ending);
    const child = start();
    await once(child.stdout, "data");
    await setTimeout(50); // the outcome is the same if the script is not quite there yet
    child.kill("SIGINT");
    assert.deepEqual(await once(child, "close"), [130, null]);
    assertTraceIsWhole();
  });
}

test("a reader that goes away ends the script as SIGPIPE would", async (t) => {
  const { start, assertTraceIsWhole } = endingWith(t, "while true do print('more') end");
  const child = start();
  await once(child.stdout, "data");
  child.stdout.destroy();
  assert.deepEqual(await once(child, "close"), [141, null]);
  assertTraceIsWhole();
});
