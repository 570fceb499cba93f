// A function that stalls and returns between two looks is found through sys.monitoring.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertMs, describeEach } from "./support/instances.js";

const INNOCENT = `
def innocent():
    for _ in range(20): pass
`;

await describeEach(({ record, define }) => {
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
});

// Stalls that stay unplaced have used up the allowance for searches, so this has its own Pyodide.
await describeEach(({ record }) => {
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
