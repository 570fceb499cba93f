import assert from "node:assert/strict";
import { test } from "node:test";
import { findUserEmscripten, obtainEmscripten } from "../../tools/emscripten.js";
import { installOnlyProgram, sandbox } from "./sandbox.js";

function installEmcc(folder, version, link) {
  const script = `if [ "$1" = -dumpversion ]; then echo ${version}; else ${link}; fi`;
  return installOnlyProgram(folder, "emcc", script);
}

test("an emcc that works is used, and checked only once", async (t) => {
  const { folder, messages } = sandbox(t);
  const bin = installEmcc(folder, "4.0.10", "echo > probe.cjs");

  assert.equal(await findUserEmscripten(), bin);
  assert.equal(await findUserEmscripten(), bin);
  assert.equal(messages.filter((message) => message.includes("checking")).length, 1);
});

test("an old emcc is passed over with its version", async (t) => {
  const { folder, messages } = sandbox(t);
  installEmcc(folder, "3.1.6", "echo > probe.cjs");

  assert.equal(await findUserEmscripten(), undefined);
  assert.match(messages.at(-1), /passing over .*emcc: its version is 3\.1\.6/);
});

test("an emcc that cannot link is passed over until its settings change", async (t) => {
  const { folder, messages } = sandbox(t);
  const link = `[ "$EM_PROBE_FIX" ] || { echo 'emcc: error: wasm-opt' >&2; exit 1; }; echo > probe.cjs`;
  const bin = installEmcc(folder, "4.0.9", link);

  assert.equal(await findUserEmscripten(), undefined);
  assert.match(messages.at(-1), /passing over .*error: wasm-opt/);
  process.env.EM_PROBE_FIX = "1";
  assert.equal(await findUserEmscripten(), bin);
});

test("with no way to get Emscripten, the error says what to install", async (t) => {
  process.env.PATH = sandbox(t).folder;
  await assert.rejects(obtainEmscripten(), {
    message: /^could not get Emscripten.*conda are not installed.*git is not installed.*Put emcc/,
  });
});

test("an emsdk at another commit is not run", async (t) => {
  installOnlyProgram(sandbox(t).folder, "git", "echo 0123abc");
  await assert.rejects(obtainEmscripten(), /is commit 0123abc, not/);
});
