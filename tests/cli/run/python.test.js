import assert from "node:assert/strict";
import { once } from "node:events";
import {
  cpSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { projectRoot } from "../../support/locations.js";
import { project } from "../../support/cli.js";
import { CLI } from "../../trace/support/command.js";

/** It has rounds, so it is sampled even if the process stalls. */
const HELPER = `import time
def busy():
    for _ in range(30):
        stop = time.perf_counter() + 0.001
        while time.perf_counter() < stop: pass
`;

const MAIN = `\uFEFFimport asyncio, atexit, os, sys, helper, samplepoint, pyodide
async def job():
    helper.busy()
    await asyncio.sleep(0.05)
    return "é"
if __name__ == "__main__":
    samplepoint.mark("begin")
    atexit.register(print, "bye")
    print(sys.argv, os.environ["LEVEL"], input(), open("in.txt").read(), asyncio.run(job()))
    print(pyodide.__version__, file=sys.stderr)
    unclosed = open("out.txt", "w")
    unclosed.write("kept")
    sys.exit(3)
`.replaceAll("\n", "\r\n");

const FILES = { "main.py": MAIN, "helper.py": HELPER, "in.txt": "file" };
const SETTINGS = { input: "typed\n", env: { LEVEL: "7" } };
const OUTPUT = "['main.py', '--fast', 'a b'] 7 typed file é\nbye\n";

test("a script has its arguments, files, streams and exit code, and the viewer its text", (t) => {
  const { run, read, profile, folder } = project(t, FILES);
  const { status, stdout } = run(["main.py", "--fast", "a b"], SETTINGS);
  assert.deepEqual([status, stdout, read("out.txt").toString()], [3, OUTPUT, "kept"]);

  const { stacks, functions, marks } = profile();
  const busy = /^<module> \(main\.py:1\);.*;job \(main\.py:2\);busy \(helper\.py:2\)/;
  assert.ok([...stacks.keys()].some((stack) => busy.test(stack)));
  assert.ok(functions.get("[idle]").selfMs > 25);
  assert.equal(marks[0].name, "begin");

  const convert = (...args) =>
    spawnSync(process.execPath, [CLI, "convert", "main.nettrace", "--format", "html", ...args], {
      cwd: folder,
    });
  convert("--sources", "-o", "page.html");
  assert.match(read("page.html").toString(), /stop = time\.perf_counter/);

  writeFileSync(join(folder, "helper.py"), `${HELPER}# edited`);
  convert("--sources", "-o", "page.html");
  assert.doesNotMatch(read("page.html").toString(), /stop = time\.perf_counter/);
});

test("the project's own Pyodide is used", (t) => {
  const { run, folder } = project(t, FILES);
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(
    join(projectRoot, "node_modules/pyodide-oldest"),
    join(folder, "node_modules/pyodide"),
  );
  const { status, stdout, stderr } = run(["main.py", "--fast", "a b"], SETTINGS);
  assert.deepEqual([status, stdout], [3, OUTPUT]);
  assert.match(stderr, /^0\.28\./);
});

test("a script recurses, imports, creates files and ends as under python", (t) => {
  const { run, read, folder } = project(t, {
    "vendor/library.py": "DEPTH = 450",
    "main.py": `import functools, library, tempfile, zipfile
@functools.cache
def count(n): return n and count(n - 1) + 1
unclosed = zipfile.ZipFile("out.zip", "w")
unclosed.writestr(f"{count(library.DEPTH)}.txt", "")
temporary = tempfile.NamedTemporaryFile(dir="vendor")`,
  });
  const { status, stderr } = run(["main.py"], { env: { PYTHONPATH: "vendor" } });
  assert.equal(status, 0, stderr);
  assert.ok(read("out.zip").includes("450.txtPK\x05\x06"), "the archive has its directory");
  assert.deepEqual(readdirSync(join(folder, "vendor")), ["library.py"]);
  assert.equal(statSync(join(folder, "out.zip")).mode, statSync(join(folder, "main.py")).mode);
});

test("the current folder may be the root, as in a container", (t) => {
  const { folder } = project(t, { "main.py": "import os\nprint(*os.listdir(), sep='/', end='')" });
  const args = [CLI, "run", "--no-perf", join(folder, "main.py")];
  const { stdout } = spawnSync(process.execPath, args, { cwd: "/", encoding: "utf8" });
  assert.deepEqual(stdout.split("/").sort(), readdirSync("/").sort());
});

test("with no Pyodide, it says how to install one", (t) => {
  const { folder } = project(t, FILES);
  const installed = join(folder, "node_modules/samplepoint");
  for (const name of ["dist", "package.json"]) {
    const filter = (path) => !path.endsWith(".wasm");
    cpSync(join(projectRoot, name), join(installed, name), { recursive: true, filter });
  }
  const others = readdirSync(join(projectRoot, "node_modules")).filter(
    (name) => name !== "pyodide",
  );
  for (const name of others) {
    symlinkSync(join(projectRoot, "node_modules", name), join(installed, "..", name));
  }
  const args = [join(installed, "dist/cli/main.js"), "run", "main.py"];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
  assert.match(stderr, /npm install pyodide\n$/);
  assert.equal(status, 2);
});

test("an error has Python's traceback, also with no profiler", (t) => {
  const { run, folder } = project(t, {
    "main.py": "import samplepoint\nsamplepoint.mark('m')\n1 / 0",
  });
  const { status, stderr } = run(["--no-perf", "main.py"]);
  assert.equal(status, 1);
  const place = `File "${realpathSync(folder)}/main.py", line 3, in <module>`;
  assert.ok(stderr.startsWith(`Traceback (most recent call last):\n  ${place}\n`), stderr);
  assert.match(stderr, /\nZeroDivisionError: division by zero\n$/);
});

/** Presses Ctrl-C whenever the script prints "?". Returns its other words, its errors and its ending. */
async function pressWhenAsked(child) {
  const told = { stdout: "", stderr: "" };
  child.stderr.on("data", (text) => (told.stderr += text));
  child.stdout.on("data", (text) => {
    told.stdout += String(text).replace("?", "");
    if (String(text).includes("?")) {
      child.kill("SIGINT");
    }
  });
  const [status] = await once(child, "close");
  return { ...told, status };
}

const ASK = "def ask(): print(end='?', flush=True)\n";

test("Ctrl-C raises KeyboardInterrupt, whatever the script is doing", async (t) => {
  const main = `import asyncio, helper, time
${ASK}
def spin():
    while True: helper.busy()
async def wait():
    ask()
    await asyncio.sleep(1000)
for work in spin, lambda: time.sleep(1000), input:
    try:
        ask()
        work()
    except KeyboardInterrupt:
        print(end="caught ")
try:
    asyncio.run(wait())
finally:
    print("finally")`;
  const { start, profile } = project(t, { ...FILES, "main.py": main });
  const { stdout, stderr, status } = await pressWhenAsked(start(["main.py"]));
  assert.deepEqual([status, stdout], [130, "caught caught caught finally\n"]);
  assert.match(stderr, /^KeyboardInterrupt$/m);
  assert.ok(profile().functions.has("busy (helper.py:2)"));
});

test("a further Ctrl-C ends a call that checks for no signals, and keeps the trace", async (t) => {
  const main = `import helper, itertools, os
helper.busy()
def write_then_spin(): return map(os.write, [1], [b"?"]), itertools.repeat(0)
sum(itertools.chain(*write_then_spin()))`;
  const { start, profile } = project(t, { ...FILES, "main.py": main });
  const child = start(["main.py"]);
  await once(child.stdout, "data");
  const pressing = setInterval(() => child.kill("SIGINT"), 1000);
  child.kill("SIGINT");
  const ending = await once(child, "close").finally(() => clearInterval(pressing));
  assert.deepEqual(ending, [130, null]);
  assert.ok(profile().functions.has("busy (helper.py:2)"));
});

test("a script may await JavaScript's promises at its top level, and Ctrl-C ends that", async (t) => {
  const main = `import asyncio, helper, js
${ASK}
unclosed = open("out.txt", "w")
unclosed.write("kept")
js.setInterval(js.Date.now, 5)
print(await js.Promise.new(lambda resolve, _: js.setTimeout(resolve, 5, "settled")))
helper.busy()
try:
    ask()
    await asyncio.sleep(1000)
finally:
    print("finally")`;
  const { start, profile, read } = project(t, { ...FILES, "main.py": main });
  const { stdout, stderr, status } = await pressWhenAsked(start(["main.py"]));
  assert.deepEqual(
    [status, stdout, String(read("out.txt"))],
    [130, "settled\nfinally\n", "kept"],
    stderr,
  );
  assert.match(stderr, /main\.py", line \d+, in <module>[^]*^KeyboardInterrupt$/m);
  assert.ok(profile().functions.has("busy (helper.py:2)"));
});

test("work for another thread runs at once, and what runs as Python ends is not idle", (t) => {
  const main = `import asyncio, helper
class Last:
    def __del__(self, busy=helper.busy): busy()
last = Last()
async def main(): return await asyncio.to_thread(divmod, 7, 2)
print(asyncio.run(main()))`;
  const { run, profile } = project(t, { ...FILES, "main.py": main });
  assert.equal(run(["main.py"]).stdout, "(3, 1)\n");
  assert.ok(profile().functions.get("[shutdown]").selfMs > 25);
});

test("allocations are refused", (t) => {
  const { status, stderr } = project(t, FILES).run(["--allocations", "main.py"]);
  assert.equal(status, 2);
  assert.match(stderr, /allocations cannot be sampled in Python/);
});
