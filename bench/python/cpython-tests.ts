// Runs CPython's own tests with and without a session, and lists those whose outcome differs.
// They may be of an older Python than Pyodide's, so some fail either way.

import { Command } from "commander";
import { loadPyodide } from "pyodide";
import type * as Built from "../../js/runtimes/python/index.js";
import { importBuilt } from "../cost/built.js";

const MODULES = `array asyncgen bisect builtin call class collections context contextlib coroutines
  dataclasses deque descr dict enum exceptions finalization fractions frame funcattrs functools gc
  generators genexps grammar heapq inspect iter itertools list listcomps operator patma raise range re
  scope set sort struct super sys_setprofile sys_settrace traceback tuple types weakref with yield_from
  zlib`.split(/\s+/);

const RUNNER = `
import contextlib, importlib, io, sys, unittest, warnings
sys.path.insert(0, "/cpython")
sys.dont_write_bytecode = True
warnings.simplefilter("ignore")

def run(name):
    result = unittest.TestResult()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        try:
            module = importlib.import_module(f"test.test_{name}")
        except Exception as error:
            return [0, [f"import: {type(error).__name__}"]]
        unittest.defaultTestLoader.loadTestsFromModule(module).run(result)
    kinds = {"error": result.errors, "failure": result.failures, "skip": result.skipped}
    others = [f"{kind}: {test.id().split()[0]}" for kind in kinds for test, _ in kinds[kind]]
    return [result.testsRun, others]
run`;

/** How many tests ran, and those that did not pass. */
type Outcome = readonly [count: number, others: string[]];

const command = new Command("node --import tsx bench/python/cpython-tests.ts")
  .argument("<folder>", "CPython's `test` package")
  .argument("[modules...]", "their names, without test_", MODULES)
  .parse();
const [folder, modules] = command.processedArgs as [string, string[]];
const { attachPyodide } = await importBuilt<typeof Built>("runtimes/python/index.js");

async function openRunner(isRecorded: boolean): Promise<(name: string) => Outcome> {
  const pyodide = await loadPyodide();
  pyodide.runPython("import os; os.mkdir('/cpython')");
  pyodide.mountNodeFS("/cpython/test", folder);
  const run = pyodide.runPython(RUNNER) as (name: string) => { toJs(): Outcome };
  if (isRecorded) {
    (await attachPyodide(pyodide)).start({ keepSeconds: 1, intervalMs: 0.1 });
  }
  return (name) => run(name).toJs();
}

/** Some tests overflow the engine's stack, after which that Pyodide is of no more use. */
function runnerFor(isRecorded: boolean): (name: string) => Promise<Outcome> {
  let runner: ((name: string) => Outcome) | undefined;
  return async (name) => {
    try {
      return (runner ??= await openRunner(isRecorded))(name);
    } catch (error) {
      runner = undefined;
      return [0, [`fatal: ${(error as Error).name}`]];
    }
  };
}

const [plain, recorded] = [runnerFor(false), runnerFor(true)];
let total = 0;
for (const name of modules) {
  const [count, without] = await plain(name);
  const [recordedCount, within] = await recorded(name);
  const differences = [
    ...without.filter((each) => !within.includes(each)).map((each) => `only without: ${each}`),
    ...within.filter((each) => !without.includes(each)).map((each) => `only recorded: ${each}`),
    ...(count === recordedCount ? [] : [`${recordedCount} ran while recorded`]),
  ];
  total += count;
  console.log(
    [`${name}: ${count} ran, ${without.length} did not pass`, ...differences].join("\n  "),
  );
  process.exitCode ||= differences.length > 0 ? 1 : 0;
}
console.log(`${total} tests ran`);
