import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { obtainEmscripten } from "../../../tools/emscripten.js";
import { profileOf } from "../../support/profile.js";
import { assertMs, describeEach, msIn } from "./support/instances.js";

async function buildExtension() {
  const { folder, env } = await obtainEmscripten();
  const scratch = mkdtempSync(join(tmpdir(), "samplepoint-extension-"));
  const source = fileURLToPath(new URL("support/extension.c", import.meta.url));
  const output = join(scratch, "extension.so");
  execFileSync(join(folder, "emcc"), ["-sSIDE_MODULE", "-sWASM_BIGINT", source, "-o", output], {
    env,
  });
  const bytes = readFileSync(output);
  rmSync(scratch, { recursive: true });
  return bytes;
}

function msByValue({ labels }, name) {
  const { values } = labels.find(({ key }) => key === name);
  return Object.fromEntries(values.map(({ value, ms }) => [value, Math.round(ms)]));
}

const extension = await buildExtension();

await describeEach(({ pyodide, profiler, host, spend, define, call, during, record }) => {
  test("a frame has its qualified name, its file and its line", async () => {
    const profile = await record(`class Böx:
    def __init__(self):
        work(10)

        work(30)
def main():
    for _ in range(3): Böx()`);
    const stack = "main (main.py:6);Böx.__init__ (main.py:2);work (prelude.py:8)";
    assert.ok(Math.abs(profile.stacks.get(stack) - 120) < 3, [...profile.stacks].join("\n"));
    const lines = profile.lines.filter(({ name }) => name.startsWith("Böx"));
    const tensAt = (line) => Math.round(lines.find((each) => each.line === line).totalMs / 10);
    assert.deepEqual([tensAt(3), tensAt(5)], [3, 9]);
  });

  test("each dataclass has its own generated methods", async () => {
    const profile = await record(`import dataclasses
@dataclasses.dataclass
class Order:
    items: None = dataclasses.field(default_factory=lambda: work(10))
@dataclasses.dataclass
class User:
    items: None = dataclasses.field(default_factory=lambda: work(30))
def main(): Order(); User()`);
    assertMs(profile, /^main;Order\.__init__;/, 10);
    assertMs(profile, /^main;User\.__init__;/, 30);
  });

  test("two lambdas on one line are told apart", async () => {
    const { functions } = await record(`a, b = lambda: work(5), lambda: work(5)
def main(): a(); b()`);
    const lambdas = [...functions.keys()].filter((name) => name.startsWith("<lambda>"));
    assert.deepEqual(lambdas.sort(), ["<lambda> (main.py:1:16)", "<lambda> (main.py:1:33)"]);
  });

  test("a function at the address of a freed one has its own name", async () => {
    const profile = await record(`def main():
    for index in range(10, 30):
        scope = {"work": work}
        exec(f"def made{index}(): work(2)", scope)
        scope[f"made{index}"]()
        scope.clear()`);
    assert.equal([...profile.functions.keys()].filter((name) => /^made/.test(name)).length, 20);
  });

  const DEEP_PROGRAM = `import sys
def descend(depth, then): return descend(depth - 1, then) if depth else then()
class Node:
    def __init__(self, depth): Node(depth - 1) if depth else work(20)
def middle(): descend(3000, lambda: spend(30))
def main():
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(20000)
    descend(3000, lambda: sorted([1], key=lambda _: middle()))
    descend(3000, lambda: Node(40))
    sys.setrecursionlimit(limit)`;

  test("a very deep stack keeps 512 frames at each end", async () => {
    const profile = await record(DEEP_PROGRAM);
    const outerEnd = "^main;(descend;){511}\\[truncated\\];";
    assertMs(profile, RegExp(`${outerEnd}(descend;){510}[^;]*<lambda>;spend$`), 30);
    assertMs(profile, RegExp(`${outerEnd}(descend;){469}[^;]*;(Node.__init__;){41}work$`), 20);
  });

  test("a callspec finds a function in the middle of a very deep stack", async () => {
    const profile = await record(DEEP_PROGRAM, { callspec: "F:main,F:middle" });
    assertMs(profile, /^main;middle$/, 30);
  });

  test("a generator runs above its consumer", async () => {
    const profile = await record(`def inner():
    work(10)
    yield
def outer():
    yield from inner()
def main():
    for _ in outer(): work(20)`);
    assertMs(profile, /^main;outer;inner;work$/, 10);
    assertMs(profile, /^main;work$/, 20);
  });

  test("asyncio's tasks have their own stacks, and the time between them is idle", async () => {
    define(`import asyncio
async def job(ms):
    for _ in range(2):
        work(ms)
        await asyncio.sleep(0)
async def slow(pause):
    await pause()
    await job(10)
async def main(pause):
    await asyncio.gather(slow(pause), job(5))`);
    const pause = () => new Promise((resolve) => setTimeout(() => resolve(spend(40))));
    const profile = await during(() => call("main", pause));
    assertMs(profile, /;slow;job;work$/, 20);
    assertMs(profile, /(?<!;slow);job;work$/, 10);
    assertMs(profile, /^\[idle\]$/, 40);
  });

  test("time between calls is idle, also around a generator that JavaScript drives", async () => {
    define("def steps():\n    while True: yield work(1)");
    const steps = call("steps");
    const profile = await during(() => {
      for (let round = 0; round < 20; round++) {
        call("work", 1);
        spend(1);
        steps.next();
        spend(1);
      }
    });
    assertMs(profile, /^work$/, 20);
    assertMs(profile, /^steps;work$/, 20);
    assertMs(profile, /^\[idle\]$/, 40);
  });

  test("C functions have their names, and the Python that they call is above them", async () => {
    const profile = await record(`def main():
    setattr(clock, "ms", clock.ms + 10)
    log.extend(range(200_000))
    max([30], key=work)`);
    assertMs(profile, /^main;builtins\.setattr$/, 10);
    assertMs(profile, /^main;list\.extend$/, 20);
    assertMs(profile, /^main;builtins\.max;work$/, 30);
  });

  test("a comparison in C is not named for another one", async () => {
    const profile = await record(`class Item:
    def __eq__(self, other): work(10)
    def __lt__(self, other): return True
def main(): [Item()] < [Item()]`);
    assertMs(profile, /^main;list\.<compare>;Item\.__eq__;work$/, 10);
  });

  test("a set's methods are not named for frozenset, which shares them", async () => {
    const profile = await record("def main(): set().union(map(work, [10]))");
    assertMs(profile, /^main;set\.union;work$/, 10);
  });

  test("an extension module that is imported during the session has its names", async () => {
    pyodide.FS.writeFile("extension.so", extension);
    const profile = await record(`def main():
    import extension
    extension.relay(lambda: work(10))`);
    assertMs(profile, /^main;extension\.relay;main\.<locals>\.<lambda>;work$/, 10);
  });

  test("JavaScript has its own time, by name, around the Python that it calls", async () => {
    pyodide.globals.set("thing", {
      draw(callback) {
        spend(20);
        callback(30);
        spend(20);
      },
    });
    pyodide.globals.set("nameless", (ms) => spend(ms));
    const profile = await record("def main():\n    nameless(10)\n    thing.draw(work)");
    assertMs(profile, /^main;nameless$/, 10);
    assertMs(profile, /^main;draw$/, 40);
    assertMs(profile, /^main;draw;work$/, 30);
  });

  test("the collector and the finalizers that it runs are [gc]", async () => {
    const profile = await record(`import gc
class Cycle:
    def __del__(self): work(10)
def main():
    cycle = Cycle()
    cycle.me = cycle
    del cycle
    gc.collect()`);
    assertMs(profile, /^main;gc\.collect;\[gc\];Cycle\.__del__;work$/, 10);
  });

  test("compiling is [compile], and running the result is not", async () => {
    const profile = await record(`import warnings
def main():
    with warnings.catch_warnings(action="always"):
        warnings.showwarning = lambda *_: work(10)
        compile("1 is 1", "made", "exec")
    exec("work(20)")`);
    assertMs(profile, /^main;\[compile\];/, 10);
    assertMs(profile, /^main;builtins\.exec;<module>;work$/, 20);

    const before = host.msPerReading;
    host.msPerReading = 1;
    const coarse = await record('def main(): exec("pass;" * 2000)');
    host.msPerReading = before;
    assert.ok(msIn(coarse, /^main;builtins\.exec;\[compile\]$/) > 0);
  });

  test("a session that starts inside Python sees it return", async () => {
    let session;
    pyodide.globals.set("start", () => void (session = profiler.start({ intervalMs: 0.1 })));
    define("def main():\n    start()\n    work(10)");
    call("main");
    spend(20);
    call("work", 30);
    const profile = profileOf(session.stop());
    assertMs(profile, /^main;work$/, 10);
    assertMs(profile, /^\[idle\]$/, 20);
    assertMs(profile, /^work$/, 30);
  });

  test("labels, marks and counters come from `import samplepoint`", async () => {
    const profile = await record(`import samplepoint
def main():
    samplepoint.label("hard", True)
    work(10)
    samplepoint.label("hard", None)
    samplepoint.mark("done")
    samplepoint.counter("enemies", 3)
    work(10)`);
    assert.deepEqual(msByValue(profile, "hard"), { true: 10 });
    assert.deepEqual([profile.marks[0].name, profile.counters[0].name], ["done", "enemies"]);
    assert.throws(
      () => define("samplepoint.mark(1)"),
      /TypeError: a mark's name must be str, not int/,
    );
  });

  test("pinned labels follow the tasks that their work starts", async () => {
    define(`import asyncio
async def job(ms):
    await asyncio.sleep(0)
    work(ms)
async def main(ms):
    await asyncio.gather(job(ms), job(ms))`);
    const profile = await during(() =>
      Promise.all([
        profiler.withLabels({ plugin: "tax" }, () => pyodide.runPythonAsync("await main(10)")),
        call("main", 30),
        profiler.withLabels({ plugin: "tip" }, () => call("main", 5)),
        profiler.withLabels({ plugin: "tip" }, () => call("work", 5)),
      ]),
    );
    assert.deepEqual(msByValue(profile, "plugin"), { tax: 20, tip: 15 });
  });

  test("inside a long call, onTrace is kept from Python, and may stop the session", () => {
    const errors = [];
    const session = profiler.start({
      everySeconds: 0.02,
      onTrace() {
        profiler.withLabels({ sending: true }, () => session.stop());
        try {
          call("work", 1);
        } catch ({ message }) {
          errors.push(message);
        }
      },
    });
    call("work", 50);
    assert.equal(errors.length, 2);
    errors.forEach((message) => assert.match(message, /GIL not held/));
    call("work", 1);
  });

  test("a ring goes on when a session with a sink stops", () => {
    const pieces = [];
    const streaming = profiler.start({ sink: (bytes) => pieces.push(bytes) });
    const ring = profiler.start({ keepSeconds: 1 });
    call("work", 40);
    streaming.stop();
    call("work", 40);
    assertMs(profileOf(ring.snapshot()), /^work$/, 80);
    ring.stop();
    assertMs(profileOf(Buffer.concat(pieces)), /^work$/, 40);
  });

  test("a slow frame is handed over with its number", async (t) => {
    let nowMs = 0;
    t.mock.method(performance, "now", () => nowMs);
    const workFor = (ms) => {
      call("work", ms);
      nowMs += ms;
    };
    const ring = profiler.start({ intervalMs: 0.1, keepSeconds: 10 });
    const slow = await new Promise((onSlowFrame) => {
      const frame = ring.watchFrames({ budgetMs: 20, onSlowFrame });
      [2, 2, 30].forEach((ms) => frame(() => workFor(ms)));
    });
    ring.stop();
    assert.equal(msByValue(profileOf(slow.trace), "frame")[slow.frameNumber], 30);
  });
});
