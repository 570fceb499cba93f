import assert from "node:assert/strict";
import { test } from "node:test";
import { patiently, workshop } from "../support/background.js";
import { ENDLESS_LUA, IDLE_JAVASCRIPT, startEndless } from "../support/endless.js";
import { findDotnetTool, skipUnless } from "../support/requirements.js";
import { TRACE } from "../trace/support/command.js";
import { runDotnetTrace } from "./support/dotnet-trace.js";

const SCRIPTS = { "busy.lua": ENDLESS_LUA, "idle.js": IDLE_JAVASCRIPT };
const needing = (tool) => ({ ...patiently, skip: skipUnless(findDotnetTool(tool), tool) });

/** The values in the CSV of `dotnet-counters collect`, by the title that it gives them. */
async function collectCounters(t, script) {
  const place = workshop(t, SCRIPTS);
  const { pid } = await startEndless(place, script);
  const args = ["collect", "-p", pid, "--duration", "00:00:04"];
  const { status, stdout, stderr } = await place.start(findDotnetTool("dotnet-counters"), ...args)
    .ended;
  assert.equal(status, 0, stdout + stderr);

  const values = {};
  for (const line of String(place.read("counter.csv")).trim().split("\n").slice(1)) {
    const [title, , value] = line.split(",").slice(-3);
    (values[title] ??= []).push(Number(value));
  }
  return values;
}

test("collect follows Lua through an endless loop", needing("dotnet-counters"), async (t) => {
  const values = await collectCounters(t, "busy.lua");
  const positive = [
    "Guest Heap Size (B)",
    "Allocation Rate (B/s)",
    "GC Collections (Count)",
    "Time in GC (%)",
    "Time in Guest (%)",
    "Functions Compiled (Count)",
    "Time in Generated Code (%)",
  ];
  for (const title of positive) {
    assert.ok(values[title].length > 1 && values[title].at(-1) > 0, title);
  }
  assert.equal(values["Lost Events (Count)"].at(-1), 0);
  assert.equal(values.enemies.at(-1), 7);
});

test("monitor shows an idle QuickJS as it waits", needing("dotnet-counters"), async (t) => {
  const place = workshop(t, SCRIPTS);
  const { pid } = await startEndless(place, "idle.js");
  const monitor = place.start(findDotnetTool("dotnet-counters"), "monitor", "-p", pid);
  await monitor.says(/Guest Heap Size \(B\)[^\n]*\d/);
  await monitor.says(/enemies[^\n]*7/);
  const { stdout } = await monitor.kill("SIGKILL");
  assert.doesNotMatch(stdout, /Functions Compiled/);
});

test(
  "counters take no time from stacks in dotnet-trace report",
  needing("dotnet-trace"),
  async (t) => {
    const place = workshop(t, SCRIPTS);
    const { pid } = await startEndless(place, "busy.lua");
    const providers =
      "Microsoft-DotNETCore-SampleProfiler,System.Runtime:0:4:EventCounterIntervalSec=0.01";
    const options = ["-p", pid, "--providers", providers, "--duration", "00:00:01", "-o", TRACE];
    await place.start(findDotnetTool("dotnet-trace"), "collect", ...options).ended;

    const { counters, functions, durationMs } = place.profile(TRACE);
    assert.ok(counters.find(({ name }) => name === "enemies").count > 1);
    const report = runDotnetTrace(place.folder, "report", TRACE, "topN", "-n", "20");
    const [, theirPercent] = /churn:1 +[\d.]+% +([\d.]+)%/.exec(report);
    const ourPercent = (100 * functions.get("churn (busy.lua:1)").selfMs) / durationMs;
    assert.ok(Math.abs(theirPercent - ourPercent) < 0.011, `${theirPercent} and ${ourPercent}`);
    assert.doesNotMatch(report, /EventCounters/);
  },
);
