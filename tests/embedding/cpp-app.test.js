// tests/embedding/app, a C++ program with exceptions that links our Lua.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { attach } from "../../dist/index.js";
import { projectRoot } from "../support/locations.js";
import { profileOf } from "../support/profile.js";
import { bareStacks } from "../support/recorded-lua.js";
import { loadApp } from "./support/app.js";
import { buildAppInTree, outsideProject } from "./support/builds.js";

const perfFolder = await buildAppInTree("perf");

const THROWING_SCRIPT = `
  local function callback() print() end
  throw_and_catch(callback)
  local _, message = pcall(in_scope, "abandoned", function() print(); error("boom", 0) end)
  print()
  local function hot(round) assert(round % 1000 > 0) end
  for round = 1, 1e5 do pcall(hot, round) end -- errors in generated code
  assert(coroutine.wrap(function() pcall(coroutine.yield, true) end)())
  return message`;

async function assertExceptionsAndErrorsUnwind(folder) {
  const { result, profile } = (await loadApp(folder)).profileScript(THROWING_SCRIPT);
  assert.equal(result, "boom");
  assert.deepEqual(bareStacks(profile), [
    "<main>;throw_and_catch;doomed;callback;print",
    "<main>;throw_and_catch;handler;callback;print",
    "<main>;pcall;in_scope;abandoned;<anonymous>;print",
    "<main>;print",
  ]);
  assert.deepEqual(profile.warnings, []);
}

test("wasm exceptions and Lua errors close the scopes that they leave", () =>
  assertExceptionsAndErrorsUnwind(perfFolder));

test("so do JavaScript exceptions, in a project that uses add_subdirectory", async () => {
  const project = outsideProject(join(projectRoot, "tests/embedding/app"), {
    isWasm: true,
    variables: { SAMPLEPOINT_PERF: "ON", EXCEPTIONS: "-fexceptions", CMAKE_UNITY_BUILD: "ON" },
  });
  const { lines } = await project.build();
  assert.deepEqual(
    lines.filter((line) => /warning:|quickjs/i.test(line)),
    [],
  );
  await assertExceptionsAndErrorsUnwind(project.folder);
});

test("with the flag off the same source runs, and holds no profiler", async () => {
  const plainFolder = await buildAppInTree("plain");
  const app = await loadApp(plainFolder);
  assert.equal(app.run(THROWING_SCRIPT), "boom");
  assert.throws(() => attach(app.module).start(), /SAMPLEPOINT_PERF=ON/);

  for (const [file, sign] of [
    ["app.wasm", "Nettrace"],
    ["app.wasm", "[idle]"],
    ["app.wasm", "doomed"],
    ["app.mjs", "samplepointSink"],
  ]) {
    assert.ok(readFileSync(join(perfFolder, file)).includes(sign), sign);
    assert.ok(!readFileSync(join(plainFolder, file)).includes(sign), sign);
  }
});

test("two states keep their own stacks, even when one calls the other", async () => {
  const app = await loadApp(perfFolder);
  const { profile } = app.record(() => {
    app.run("function work() print() end", { state: 0, name: "a.lua" });
    app.run("function work() print(); error('boom') end", { state: 1, name: "b.lua" });
    app.run("in_state(1, '@inner.lua', 'work()'); work()", { name: "outer.lua" });
    app.module._app_close(1);
    app.run("work()", { name: "later.lua" });
  });

  assert.deepEqual(
    [...profile.stacks.keys()],
    [
      "<main> (outer.lua:0);in_state;<main> (inner.lua:0);work (b.lua:1);print",
      "<main> (outer.lua:0);work (a.lua:1);print",
      "<main> (later.lua:0);work (a.lua:1);print",
    ],
  );
});

test("two modules record side by side, and stop on their own", async () => {
  const apps = [await loadApp(perfFolder), await loadApp(perfFolder)];
  const sessions = apps.map(({ module }) => attach(module).start());
  attach(apps[0].module).setLabel("owner", "first");
  apps[0].run("in_scope('first', print)");
  apps[1].run("in_scope('second', print)");
  const first = profileOf(sessions[0].stop());
  apps[1].run("in_scope('later', print)");
  const second = profileOf(sessions[1].stop());

  assert.deepEqual(bareStacks(first), ["<main>;in_scope;first;print"]);
  assert.deepEqual(bareStacks(second), [
    "<main>;in_scope;second;print",
    "<main>;in_scope;later;print",
  ]);
  assert.deepEqual([first.labels.length, second.labels.length], [1, 0]);
});

for (const [way, source, names] of [
  ["lua_register", "local alias = plain; alias()", ["plain"]],
  ["luaL_newlib and lua_setglobal", "video.draw()", ["video.draw"]],
  ["luaL_requiref, and a second name", "sound.play()", ["audio.play"]],
  ["a metatable", "vector:length(); return vector + 1", ["Vector:length", "Vector:__add"]],
  ["a metatable's __index", "body:push()", ["Body:push"]],
  ["lua_rawset and lua_settable", "input.poll(); input.wait()", ["input.poll", "input.wait"]],
  ["closures under two names", "red(); blue()", ["red", "blue"]],
  ["closures in two libraries", "network.get()", ["get"]],
]) {
  test(`C functions are named after ${way}`, async () => {
    const app = await loadApp(perfFolder);
    app.run("", { state: 1 }); // so that each is registered twice
    assert.deepEqual(
      bareStacks(app.profileScript(source).profile),
      names.map((name) => `<main>;${name};print`),
    );
  });
}

for (const restoresStack of [false, true]) {
  test(`a ring outlives a trap, with the stack ${restoresStack ? "reset" : "as left"}`, async (t) => {
    const warn = t.mock.method(console, "warn");
    const { module, run, wait } = await loadApp(perfFolder);
    const profiler = attach(module);
    const ring = profiler.start({ keepSeconds: 10 });
    profiler.setLabel("level", "cave");

    const stackPointer = module.stackSave();
    assert.throws(() => run("plain(); trap()"), WebAssembly.RuntimeError);
    if (restoresStack) {
      module.stackRestore(stackPointer);
    }
    wait(5);
    profiler.mark("crashed");

    for (const profile of [ring.snapshot(), ring.stop()].map((bytes) => profileOf(bytes))) {
      assert.deepEqual(bareStacks(profile), ["<main>;plain;print", "[idle]"]);
      assert.equal(profile.truncated, false);
      assert.equal(profile.labels[0].values[0].value, "cave");
      assert.equal(profile.marks[0].name, "crashed");
    }
    assert.equal(warn.mock.callCount(), 0);
  });
}

for (const restoresStack of [false, true]) {
  test(`Lua runs on after a crash, with the stack ${restoresStack ? "reset" : "as left"}`, async () => {
    const { module, run, wait, record } = await loadApp(perfFolder);
    const crash = () => {
      const stackPointer = module.stackSave();
      assert.throws(() => run("in_scope('outer', trap)"), WebAssembly.RuntimeError);
      if (restoresStack) {
        module.stackRestore(stackPointer);
      }
    };
    crash();
    const { profile } = record(() => {
      crash();
      wait(50);
      run("plain()");
      run("red()", { state: 1 });
    });
    assert.deepEqual(bareStacks(profile), ["[idle]", "<main>;plain;print", "<main>;red;print"]);
  });
}

for (const [misuse, source, result, warning] of [
  ["a scope that is left open", "begin_scope('open')", /^$/, /left open/],
  ["a scope that was never begun", "return end_scope(12345)", /innermost/, /ended twice/],
  ["a scope with a null name", "in_scope(nil, os.time)", /^$/, /no name/],
  ["a mark with a null name", "return mark(nil)", /null/, /no name/],
  [
    "a scope nested too deeply",
    "local function f(n) in_scope('s', function() return n > 0 and f(n - 1) end) end f(140)",
    /^$/,
    /128 open/,
  ],
  ["an oversized event", "return write_event(('x'):rep(9000), 1)", /16 KiB/, undefined],
  ["a session that is stopped twice", "return stop_a_session_twice()", /has stopped/, undefined],
]) {
  test(`${misuse} is reported, and the trace goes on`, async () => {
    const app = await loadApp(perfFolder);
    const recorded = app.record(() => [app.run(source), app.run("print()")][0]);

    assert.match(recorded.result, result);
    assert.deepEqual(bareStacks(recorded.profile), ["<main>;print"]);
    const warnings = recorded.profile.warnings.map(({ message }) => message);
    assert.match(warnings.join(), warning ?? /^$/);
  });
}
