import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { obtainCmake } from "../../tools/dependencies.js";
import { cacheRoot, projectRoot } from "../../tools/locations.js";
import { cached } from "../../tools/cache.js";
import { sandbox } from "./sandbox.js";

test("the cache is SAMPLEPOINT_CACHE, else under XDG_CACHE_HOME, else under ~/.cache", () => {
  assert.equal(cacheRoot({ SAMPLEPOINT_CACHE: "/a", XDG_CACHE_HOME: "/b" }), "/a");
  assert.equal(cacheRoot({ XDG_CACHE_HOME: "/b" }), "/b/samplepoint");
  assert.equal(cacheRoot({}), join(homedir(), ".cache", "samplepoint"));
});

test("CMake finds the same cache", async (t) => {
  const cmake = await obtainCmake();
  const script = join(sandbox(t).folder, "print.cmake");
  writeFileSync(
    script,
    `include("${projectRoot}/cmake/cache.cmake")\nmessage(STATUS \${samplepoint_cache})`,
  );

  for (const settings of [
    { SAMPLEPOINT_CACHE: "/a", XDG_CACHE_HOME: "/b" },
    { SAMPLEPOINT_CACHE: "", XDG_CACHE_HOME: "/b" },
    {},
  ]) {
    const env = { HOME: homedir(), ...settings };
    const printed = execFileSync(cmake, ["-P", script], { env, encoding: "utf8" });
    assert.equal(printed, `-- ${cacheRoot(env)}\n`);
  }
});

test("concurrent and later requests share one filling", async (t) => {
  sandbox(t);
  let fillings = 0;
  const request = () => cached("tool", async () => ++fillings);

  assert.deepEqual(await Promise.all([request(), request()]), [1, 1]);
  assert.equal(await request(), 1);
});

test("the files and lock of a killed run are discarded", async (t) => {
  const { cache } = sandbox(t);
  mkdirSync(join(cache, "tool"), { recursive: true });
  writeFileSync(join(cache, "tool", "half-a-download"), "");
  mkdirSync(join(cache, "tool.lock"));
  utimesSync(join(cache, "tool.lock"), 0, 0);

  assert.deepEqual(await cached("tool", async (folder) => readdirSync(folder)), []);
});

test("a failure is not remembered", async (t) => {
  sandbox(t);
  await assert.rejects(
    cached("tool", () => Promise.reject(new Error("offline"))),
    /offline/,
  );
  assert.equal(await cached("tool", async () => "online"), "online");
});

test("a cache that was moved is filled again", async (t) => {
  const { folder, cache } = sandbox(t);
  await cached("tool", async (path) => path);
  const moved = join(folder, "moved");
  renameSync(cache, moved);
  process.env.SAMPLEPOINT_CACHE = moved;

  assert.equal(await cached("tool", async (path) => path), join(moved, "tool"));
});

test("an unusable cache names the setting that moves it", async (t) => {
  const { cache } = sandbox(t);
  writeFileSync(cache, "a file, not a folder");
  await assert.rejects(
    cached("tool", async () => 1),
    /cannot write to the cache.*SAMPLEPOINT_CACHE/,
  );
});
