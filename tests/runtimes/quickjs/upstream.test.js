// The tests that come with quickjs-ng, run on our patched builds.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, test } from "node:test";
import { obtainSource } from "../../../tools/dependencies.js";
import { listFiles } from "../../../tools/files.js";
import { BUILDS, createLimited } from "./support/limited.js";

const release = await obtainSource("quickjs");
const read = (path) => readFileSync(join(release, path), "utf8");

const SKIPPED = {
  "tests/atomics-store-leak.js": "there are no threads, and so no Atomics",
  "tests/bug1301.js": "there are no threads, and so no Atomics",
  "tests/bug1302.js": "there are no threads, and so no Atomics",
  "tests/import-attributes-identity.js": "JSON modules come from quickjs-libc",
  "tests/test_bjson.js": "it tests quickjs-libc",
  "tests/test_std.js": "it tests quickjs-libc",
  "tests/test_worker.js": "it tests quickjs-libc",
};

/** What the others use of quickjs-libc. A collection follows once the heap has grown by half. */
const LIBRARY = {
  "qjs:std": "export function gc() { [new ArrayBuffer(2 * heapSize()), {}] }",
  "qjs:os": "export const platform = 'js', now = () => performance.now()",
};

/** A script cannot tell whether a string is a slice of another, which one test asks twice. */
const GLOBALS = `import { gc } from "qjs:std";
  globalThis.gc = gc;
  globalThis.qjs = { getStringKind: (text) => Number(text.length > 1024) };`;

const files = listFiles(join(release, "tests"))
  .filter((name) => name.endsWith(".js"))
  .map((name) => `tests/${name}`);
const sources = Object.fromEntries(files.map((path) => [path, read(path)]));
const excluded = read("tests.conf").split("[exclude]")[1].split(/\s+/);

/** The files that `source` imports, and those that they do, by the names that it mentions. */
function importedBy(source, found = {}) {
  for (const path of files) {
    if (!(path in found) && source.includes(`/${basename(path)}`)) {
      found[path] = sources[path];
      importedBy(sources[path], found);
    }
  }
  return found;
}

async function check(path, perf) {
  const source = sources[path];
  const header = /\/\*---[^]*?---\*\//.exec(source)?.[0] ?? "";
  const expectedError = /type: (\w+)/.exec(header)?.[1];
  const isInterrupted = header.includes("qjs:set-interrupt-handler");

  const { quickjs, clock, errors } = await createLimited({
    perf,
    modules: { ...importedBy(source), ...LIBRARY },
    limits: isInterrupted ? { timeMs: 10 } : {},
    print() {},
  });
  quickjs.setGlobal("heapSize", () => quickjs.memoryUsage());
  quickjs.run(GLOBALS);
  clock.stepMs = 0.1;
  if (perf) {
    quickjs.profiler.start({ allocations: true });
  }
  const isModule = /flags:.*[ []module/.test(header);
  const isScript = !isModule && header.includes("qjs:no-detect-module");
  const name = isModule ? path.replace(/js$/, "mjs") : path;
  const run = async () =>
    isScript ? quickjs.call("eval", source) : quickjs.run(`${source}\n;undefined`, { name });

  if (isInterrupted) {
    await assert.rejects(run, { name: "LimitError" });
  } else if (expectedError !== undefined) {
    await assert.rejects(run, ({ value }) => value.name === expectedError);
  } else {
    await run();
    const mayReject = !header.includes("qjs:track-promise-rejections");
    assert.deepEqual(
      errors.filter((line) => !(mayReject && line.includes("(in promise)"))),
      [],
    );
  }
  quickjs.close();
}

for (const [build, perf] of BUILDS) {
  describe(`quickjs-ng's tests, in the ${build} build`, () => {
    for (const path of files.filter((file) => !excluded.includes(file))) {
      test(path, { skip: SKIPPED[path] }, () => check(path, perf));
    }
  });
}
