// Finds the outside programs that some tests need. Each finder returns a path or undefined.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { hasAllLuaLibraries, luaWorkloads } from "../../bench/cost/programs.js";
import { DOTNET_TOOLS_FOLDER, WASI_SYSROOT_FOLDER } from "../../tools/test-downloads.js";
import { inCache } from "./locations.js";

const CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const FIREFOX_NAMES = ["firefox-esr", "firefox"];
const LUA_NAMES = ["lua5.4", "lua54", "lua"];

function findPrograms(names) {
  return names.map((name) => which.sync(name, { nothrow: true })).filter((path) => path !== null);
}

/** `name` is dotnet-trace, dotnet-counters or dotnet-stack. */
export function findDotnetTool(name) {
  return findPrograms([join(inCache(DOTNET_TOOLS_FOLDER), name), name])[0];
}

export function findDotnetTrace() {
  return findDotnetTool("dotnet-trace");
}

/** `npm test` puts it in the cache if it can. */
export function findWasiLibc() {
  return [inCache(WASI_SYSROOT_FOLDER)].find((folder) => existsSync(folder));
}

/** CHROMIUM names a browser that is not on the PATH. */
export function findChromium() {
  return findPrograms(process.env.CHROMIUM ? [process.env.CHROMIUM] : CHROMIUM_NAMES)[0];
}

/** The same engine with no windows or DevTools, which opens a page in a fraction of the time. */
export function findHeadlessShell() {
  return process.env.CHROMIUM ? undefined : findPrograms(["chromium-headless-shell"])[0];
}

/** FIREFOX names a browser that is not on the PATH. */
export function findFirefox() {
  return findPrograms(process.env.FIREFOX ? [process.env.FIREFOX] : FIREFOX_NAMES)[0];
}

/** The root of Debian's share/lua tree, if it holds every library that the workloads use. */
export function findLuaLibraries() {
  return hasAllLuaLibraries() ? luaWorkloads()[0].libraryRoot : undefined;
}

export function findNativeLua() {
  return findPrograms(LUA_NAMES).find((path) =>
    spawnSync(path, ["-v"], { encoding: "utf8" }).stdout?.startsWith("Lua 5.4"),
  );
}

/** A value for node:test's `skip` option. With SAMPLEPOINT_REQUIRE_ALL=1 nothing may be skipped. */
export function skipUnless(found, what) {
  if (found) {
    return false;
  }
  if (process.env.SAMPLEPOINT_REQUIRE_ALL === "1") {
    throw new Error(`${what} was not found, and SAMPLEPOINT_REQUIRE_ALL=1 forbids skipping`);
  }
  return `${what} was not found`;
}

/** Go brings pprof, as `go tool pprof`. */
export function findGo() {
  return findPrograms(["go"])[0];
}

export function findGraphviz() {
  return findPrograms(["dot"])[0];
}
