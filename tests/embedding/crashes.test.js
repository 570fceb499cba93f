// tests/embedding/crasher: whichever way a call came in, its crash gets no later time.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { runInThisContext } from "node:vm";
import { attach } from "../../dist/index.js";
import { projectRoot } from "../support/locations.js";
import { profileOf } from "../support/profile.js";
import { outsideProject } from "./support/builds.js";

const project = outsideProject(join(projectRoot, "tests/embedding/crasher"), {
  isWasm: true,
  variables: { SAMPLEPOINT_PERF: "ON" },
});
await project.build();

const BUILDS = {
  async minified(settings) {
    const { default: create } = await import(pathToFileURL(join(project.folder, "minified.mjs")));
    return create(settings);
  },
  /** A classic script, which adds to a `Module` that it finds. */
  checked(settings) {
    const path = join(project.folder, "checked.cjs");
    const parameters = "Module, require, __dirname";
    const run = runInThisContext(`(${parameters}) => {${readFileSync(path, "utf8")}\n}`);
    return new Promise((resolve) => {
      const module = { ...settings, onRuntimeInitialized: () => resolve(module) };
      run(module, createRequire(path), project.folder);
    });
  },
};

/** Runs at once the callback that `schedule` gives to the global `name`. */
function runScheduled(name, schedule) {
  const original = globalThis[name];
  let callback;
  globalThis[name] = (given) => void (callback = given);
  schedule();
  globalThis[name] = original;
  callback(0);
}

const ENTRIES = {
  "an export": (module) => module._work,
  cwrap: (module) => module.cwrap("work", "number", []),
  embind: (module) => module.boundWork,
  "a timer": (module) => () => runScheduled("setTimeout", module._work_on_timer),
  "an animation frame": (module) => () =>
    runScheduled("requestAnimationFrame", module._work_on_animation_frame),
};

async function load(build) {
  const clock = { nowMs: 0, onRead() {} };
  const module = await BUILDS[build]({ samplepointClock: () => (clock.onRead(), clock.nowMs) });
  /** Makes the module's next call to the host take `ms`, and then do `next`. */
  const hostWill = (ms, next = () => false) => {
    module.host = () => ((clock.nowMs += ms), next());
  };
  return { module, clock, hostWill };
}

function assertTimes(actual, expected) {
  const rounded = [...actual].map(([name, ms]) => [name, Math.round(ms / 10) * 10]);
  assert.deepEqual(Object.fromEntries(rounded), expected);
}

const trap = () => true;
const fail = () => assert.fail("from the host");

for (const build of Object.keys(BUILDS)) {
  for (const [entry, entryOf] of Object.entries(ENTRIES)) {
    test(`${build}: a trap and an exception end the work that came in by ${entry}`, async (t) => {
      t.after(() => (process.exitCode = undefined)); // Emscripten sets it when a timer throws
      const { module, clock, hostWill } = await load(build);
      const work = entryOf(module);
      const session = attach(module).start();
      for (const [crash, error] of [
        [trap, WebAssembly.RuntimeError],
        [fail, /from the host/],
      ]) {
        hostWill(10, crash);
        assert.throws(work, error);
        clock.nowMs += 100;
      }
      hostWill(10);
      work();

      const profile = profileOf(session.stop());
      assertTimes(profile.stacks, { work: 30, "[idle]": 200 });
      assertTimes(
        profile.labels[0].values.map(({ value, ms }) => [value, ms]),
        { inner: 30 },
      );
      assert.deepEqual(profile.warnings, []);
    });
  }

  for (const entry of ["an export", "embind"]) {
    test(`${build}: a crash in a nested call by ${entry} leaves the outer call`, async () => {
      const { module, clock, hostWill } = await load(build);
      const work = ENTRIES[entry](module);
      const session = attach(module).start();
      hostWill(10, () => {
        hostWill(20, trap);
        assert.throws(work, WebAssembly.RuntimeError);
        clock.nowMs += 100;
      });
      work();
      assertTimes(profileOf(session.stop()).stacks, { work: 110, "work;work": 20 });
    });
  }

  test(`${build}: a crash inside the profiler ends the trace there`, async () => {
    const { module, clock, hostWill } = await load(build);
    const session = attach(module).start();
    hostWill(10, () => {
      // The first reading finds a sample due, and the second ends the work of writing it.
      clock.onRead = () => (clock.onRead = () => ((clock.onRead = () => {}), fail()));
    });
    assert.throws(module._work, /from the host/);
    clock.nowMs += 100;

    const profile = profileOf(session.stop());
    assertTimes(profile.stacks, { work: 10 });
    assert.equal(profile.interrupted, true);
  });
}

test("pinning labels leaks nothing", async () => {
  const { module, hostWill } = await load("minified");
  const profiler = attach(module);
  hostWill(1);
  const session = profiler.start({ sink() {} });
  // Either set would fill the module's 16 MiB, which cannot grow, twice over.
  for (let request = 0; request < 100_000; request++) {
    profiler.withLabels({ request }, module._work);
  }
  session.stop();
  assert.notEqual(module._sp_js_malloc(1 << 22), 0);
});
