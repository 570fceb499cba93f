import assert from "node:assert/strict";
import { test } from "node:test";
import { createLua } from "../../dist/lua/index.js";

test("a shipped build is compiled once, and its states share nothing", async (t) => {
  const compile = t.mock.method(WebAssembly, "compile");
  (await createLua()).run("secret = 1");
  assert.equal((await createLua()).getGlobal("secret"), undefined);
  assert.equal(compile.mock.callCount(), 1);
});

test("a failure to compile is not remembered", async (t) => {
  t.mock.method(WebAssembly, "compile", () => Promise.reject(new Error("no room")), { times: 1 });
  await assert.rejects(createLua({ perf: true }), /no room/);
  assert.equal((await createLua({ perf: true })).run("return 1"), 1);
});

test("a file that the user names is read each time", async (t) => {
  const compile = t.mock.method(WebAssembly, "compile");
  const wasmUrl = new URL("../../dist/wasm/lua.wasm", import.meta.url);
  await createLua({ wasmUrl });
  await createLua({ wasmUrl });
  assert.equal(compile.mock.callCount(), 2);
});
