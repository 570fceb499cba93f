import assert from "node:assert/strict";
import { describe } from "node:test";
import { attach } from "../../../../dist/runtimes/python/profiler.js";
import { profileOf } from "../../../support/profile.js";

export const PACKAGES = ["pyodide-oldest", "pyodide"];

/** `clock.ms += 1` takes a millisecond, and neither ticks nor calls anything. */
const PRELUDE = `
class Clock:
    __slots__ = ("ms",)
clock = Clock()
clock.ms = 0.0
log = []

def work(ms):
    for _ in range(int(ms * 4000)):
        clock.ms += 0.00025

[id(clock), id(log)]
`;
const FIRST_FIELD = 8;
const MS_PER_READING = 0.00001;
/** Each item that goes into `log` takes this long. */
const MS_PER_ITEM = 0.0001;

export async function load(name) {
  return (await import(name)).loadPyodide();
}

/** A Pyodide whose profiler has a clock that only the test moves. */
export async function loadOnOwnClock(name, stepMs = 0) {
  const pyodide = await load(name);
  const [clock, log] = pyodide.runPython(PRELUDE, { filename: "prelude.py" }).toJs();
  const host = { ms: 0, msPerReading: MS_PER_READING };
  let view = new DataView(new ArrayBuffer(0));
  const now = () => {
    if (view.buffer !== pyodide._module.HEAPU8.buffer) {
      view = new DataView(pyodide._module.HEAPU8.buffer);
    }
    const pythonMs = view.getFloat64(view.getUint32(clock + FIRST_FIELD, true) + FIRST_FIELD, true);
    const logMs = view.getUint32(log + FIRST_FIELD, true) * MS_PER_ITEM;
    const ms = (host.ms += host.msPerReading) + pythonMs + logMs;
    return stepMs === 0 ? ms : ms - (ms % stepMs);
  };
  const { profiler } = await attach(pyodide, { now });
  const spend = (ms) => void (host.ms += ms);
  pyodide.globals.set("spend", spend);

  const define = (source) => pyodide.runPython(source, { filename: "main.py" });
  const call = (name, ...args) => pyodide.globals.get(name)(...args);
  async function during(work, options) {
    const session = profiler.start({ intervalMs: 0.1, ...options });
    try {
      await work();
    } finally {
      session.stop();
    }
    return profileOf(session.stop());
  }
  /** The profile of `main()`, which `source` defines. */
  const record = (source, options) => (define(source), during(() => call("main"), options));
  return { pyodide, profiler, host, spend, define, call, during, record };
}

/** Defines the same tests for the oldest Pyodide and for the newest, of which each is loaded once. */
export async function describeEach(defineTests, open = loadOnOwnClock) {
  for (const name of PACKAGES) {
    const instance = await open(name);
    describe(name, () => defineTests(instance));
  }
}

/** The time of the stacks that match, which are written without files and lines. */
export function msIn({ stacks }, pattern) {
  return [...stacks]
    .filter(([stack]) => pattern.test(stack.replaceAll(/ \([^;]*\)/g, "")))
    .reduce((sum, [, ms]) => sum + ms, 0);
}

export function assertMs(profile, pattern, expectedMs, toleranceMs = 1 + expectedMs / 20) {
  const ms = msIn(profile, pattern);
  const stacks = JSON.stringify([...profile.stacks], null, 1);
  assert.ok(Math.abs(ms - expectedMs) <= toleranceMs, `${pattern} has ${ms} ms in ${stacks}`);
}
