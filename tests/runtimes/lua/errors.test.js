import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua, LuaError } from "../../../dist/lua/index.js";

const lua = await createLua();
const jsError = new TypeError("no canvas");
lua.setGlobal("throwValue", (value = jsError) => {
  throw value;
});
lua.setGlobal("callBack", (callback) => callback());

function errorOf(source, state = lua) {
  try {
    state.run(source, { name: "game.lua" });
  } catch (error) {
    return error;
  }
  assert.fail("the script did not fail");
}

test("a runtime error has its place and a Lua traceback", () => {
  const error = errorOf("local function hit()\n error('boom')\nend\nhit()");
  assert.ok(error instanceof LuaError);
  assert.equal(error.value, "game.lua:2: boom");
  assert.match(error.traceback, /game\.lua:2: in local 'hit'\n\tgame\.lua:4: in main chunk/);
  assert.equal(error.message, `${error.value}\n${error.traceback}`);
});

test("a syntax error has no traceback, not even that of an earlier error", () => {
  errorOf("error('earlier')");
  const error = errorOf("\nx = = 1");
  assert.match(error.message, /^game\.lua:2: unexpected symbol/);
  assert.equal(error.traceback, "");
});

test("any value can be raised, and gets a message", () => {
  assert.deepEqual(errorOf("error({code = 7})").value, { code: 7 });
  assert.equal(errorOf("error()").value, undefined);
  assert.match(errorOf("error({})").message, /^\(error object is a table value\)/);
  assert.match(errorOf("error(42)").message, /^42\n/);
  assert.match(errorOf(String.raw`error("a\xffz", 0)`).message, /^a\uFFFDz\n/);
});

test("__tostring gives the message, and may itself fail", () => {
  const raising = (body) => `error(setmetatable({}, {__tostring = function() ${body} end}))`;
  assert.match(errorOf(raising("return 'custom'")).message, /^custom\n/);
  assert.ok(errorOf(raising("error({})")) instanceof LuaError);
});

test("calling a missing global names it", () => {
  assert.throws(() => lua.call("updaet"), /nil value \(global 'updaet'\)/);
});

test("pcall catches a JavaScript exception, and pending variables are closed", () => {
  const outcome = lua.run(`
    local closedWith
    local ok, message = pcall(function()
      local guard <close> = setmetatable({}, {__close = function(_, e) closedWith = e end})
      throwValue()
    end)
    return {ok, message, closedWith}`);
  assert.deepEqual(outcome, [false, "no canvas", "no canvas"]);
});

test("a JavaScript exception that Lua lets through is the cause of the error", () => {
  const error = errorOf("throwValue()");
  assert.equal(error.cause, jsError);
  assert.match(error.traceback, /game\.lua:1: in main chunk/);
  assert.equal(errorOf("coroutine.wrap(function() throwValue() end)()").cause, jsError);
  assert.equal(errorOf("callBack(function() throwValue() end)").cause.cause, jsError);
});

test("an exception that was caught is not the cause of a later error", () => {
  assert.equal(errorOf("pcall(throwValue); error('other')").cause, undefined);
  assert.equal(errorOf("pcall(throwValue, ''); error('other')").cause, undefined);
  lua.run("pcall(throwValue)");
  assert.equal(errorOf("error('no canvas')").cause, undefined);
});

test("an exception with no text still becomes a Lua error", () => {
  lua.setGlobal("throwBare", () => {
    throw Object.create(null);
  });
  assert.match(errorOf("throwBare()").message, /has no text/);
});

test("a Lua error passes through JavaScript as the value that was raised", () => {
  const caught = (raised) => `return select(2, pcall(callBack, function() error(${raised}) end))`;
  assert.equal(lua.run(caught("'plain', 0")), "plain");
  assert.deepEqual(lua.run(caught("{code = 7}")), { code: 7 });
  assert.equal(lua.run(caught("nil")), undefined);
});

test("a result that cannot be converted is an error in Lua", () => {
  lua.setGlobal("huge", () => [2n ** 64n]);
  assert.match(lua.run("return select(2, pcall(huge))"), /does not fit/);
});

test("a coroutine cannot yield across JavaScript", () => {
  const error = errorOf("coroutine.wrap(callBack)(coroutine.yield)");
  assert.match(error.message, /yield across a C-call boundary/);
});

test("endless recursion is an ordinary error, in Lua and through JavaScript", () => {
  assert.match(errorOf("local function f() return 1 + f() end; f()").message, /stack overflow/);
  assert.match(errorOf("local function f() callBack(f) end; f()").message, /stack overflow/);
  assert.equal(lua.run("return callBack(function() return 1 end)"), 1);
});

test("running out of memory is an ordinary error", () => {
  assert.match(errorOf("return string.rep('x', 0x7ffffff0)").message, /not enough memory/);
  assert.equal(lua.run("return #string.rep('x', 1000)"), 1000);
});

for (const source of [
  "os.exit(3)",
  "os.exit(3, true)",
  "pcall(coroutine.wrap(os.exit), 3)",
  "swallow(function() os.exit(3) end); print('went on')",
]) {
  test(`${source} ends the state and not the process`, async () => {
    const lines = [];
    const state = await createLua({ print: (line) => lines.push(line) });
    state.setGlobal("swallow", (callback) => assert.throws(callback));
    const { exitCode } = process;
    const ended = /has ended: the script called os\.exit\(3\)/;

    assert.match(errorOf(`io.write('last words'); ${source}`, state).message, ended);
    assert.throws(() => state.getGlobal("print"), ended);
    state.close();
    assert.deepEqual(lines, ["last words"]);
    assert.equal(process.exitCode, exitCode);
  });
}
