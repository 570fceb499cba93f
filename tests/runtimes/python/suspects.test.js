// A function that stalls and returns between two looks is found through sys.monitoring.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertMs, describeEach } from "./support/instances.js";

const INNOCENT = `
def innocent():
    for _ in range(20): pass
`;

await describeEach(({ pyodide, record, define, during }) => {
  test("a function that keeps stalling is found, although it neither loops nor calls", async () => {
    const profile = await record(`${INNOCENT}
def guilty(): clock.ms += 1
def main():
    for _ in range(300):
        for _ in range(20): innocent()
        guilty()`);
    assertMs(profile, /^main;guilty$/, 300, 40);
    assertMs(profile, /innocent/, 0);
  });

  test("a function that stalls after a call is found, and its callee is not blamed", async () => {
    const profile = await record(`${INNOCENT}
def guilty():
    innocent()
    clock.ms += 1
def main():
    for _ in range(300):
        for _ in range(20): innocent()
        guilty()`);
    assertMs(profile, /^main;guilty/, 300, 40);
    assertMs(profile, /innocent/, 0);
  });

  test("a function that stalls and then raises is found", async () => {
    const profile = await record(`${INNOCENT}
def guilty():
    clock.ms += 1
    raise KeyError
def main():
    for _ in range(300):
        for _ in range(20): innocent()
        try: guilty()
        except KeyError: pass`);
    assertMs(profile, /^main;guilty/, 300, 40);
  });

  test("a generator that keeps stalling is found", async () => {
    const profile = await record(`${INNOCENT}
def guilty():
    for _ in range(300):
        clock.ms += 1
        yield
def main():
    for _ in guilty():
        for _ in range(20): innocent()`);
    assertMs(profile, /^main;guilty/, 300, 40);
    assertMs(profile, /innocent/, 0);
  });

  test("a coroutine is not blamed for the stalls of what resumes it", async () => {
    const profile = await record(`
import types
@types.coroutine
def pause(): yield
async def innocent():
    while True:
        for _ in range(3000): pass
        await pause()
def main():
    task = innocent()
    for _ in range(300):
        clock.ms += 1
        task.send(None)`);
    assertMs(profile, /innocent/, 0, 3);
  });

  test("an asyncio task keeps a lone stall of its own", async () => {
    define(`
import asyncio
async def guilty():
    for _ in range(10_000): pass
    clock.ms += 50
    for _ in range(10_000): pass`);
    const profile = await during(() =>
      pyodide.runPythonAsync("await asyncio.create_task(guilty())"),
    );
    assertMs(profile, /guilty(;\[unplaced\])?$/, 50);
  });

  test("nothing is monitored once the session has stopped", async () => {
    const profile = await record(`${INNOCENT}
def guilty(): clock.ms += 1
def main():
    for _ in range(300):
        for _ in range(20): innocent()
        guilty()`);
    assertMs(profile, /^main;guilty$/, 300, 40);
    assert.equal(define("import sys; sys.monitoring.get_tool(5)"), undefined);
    assert.equal(define("sys.monitoring.get_local_events(5, guilty.__code__)"), 0);
  });
  test("a program cannot tell that a function of its own is monitored", async () => {
    const profile = await record(`${INNOCENT}
import sys
from sys import monitoring
def guilty(): clock.ms += 1
def stall():
    for _ in range(300):
        for _ in range(20): innocent()
        guilty()
def main():
    stall()
    assert monitoring.get_local_events(5, guilty.__code__) == 0
    assert monitoring.get_tool(5) is None
    monitoring.use_tool_id(5, "theirs")
    assert monitoring.register_callback(5, monitoring.events.PY_START, None) is None
    stall()
    assert monitoring.get_tool(5) == "theirs"
    monitoring.free_tool_id(5)`);
    assertMs(profile, /^main;stall;guilty$/, 300, 40);
    assertMs(profile, /^main;stall;\[unplaced\]$/, 300, 40);
  });
});
