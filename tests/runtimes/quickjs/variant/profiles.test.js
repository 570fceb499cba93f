import assert from "node:assert/strict";
import { test } from "node:test";
import { profilerOf } from "../../../../dist/runtimes/quickjs/variant/index.js";
import { bareStacks, MARK_MS, record } from "../../../support/recorded-lua.js";
import { contextFor, define, load, perfVariant, run } from "./support/contexts.js";

/** The module's clock stands still unless a test moves it. */
const clock = { now: 0 };
performance.now = () => clock.now;
const module = await load(perfVariant).finally(() => delete performance.now);
const profiler = profilerOf(module);

const profile = (work, options) => record({ profiler }, work, options);
const selfMs = ({ functions }, name) => functions.get(name)?.selfMs ?? 0;

function mark() {
  clock.now += MARK_MS;
}

function markingContext(t) {
  const vm = contextFor(t, module);
  define(vm, "mark", mark);
  return vm;
}

test("host functions have their names, and scripts and modules their files", (t) => {
  const vm = markingContext(t);
  vm.runtime.setModuleLoader(() => "\nexport function tax() { mark() }");
  const { stacks } = profile(() =>
    run(vm, "import { tax } from './tax.js'; tax()", "shop/main.js"),
  );
  assert.equal(stacks.size, 1);
  assert.match([...stacks.keys()][0], /shop\/main\.js.*;tax \(shop\/tax\.js:2\);mark$/);
});

test("a stack goes on through the host into another runtime", (t) => {
  const [outer, inner] = [markingContext(t), markingContext(t)];
  define(outer, "runPlugin", () => void run(inner, "(function plugin() { mark() })()"));
  const stacks = bareStacks(profile(() => run(outer, "(function app() { runPlugin() })()")));
  assert.deepEqual(stacks, ["<main>;app;runPlugin;<main>;plugin;mark"]);
});

test("labels follow the jobs that their work has started", (t) => {
  const vm = markingContext(t);
  const { labels } = profile(() => {
    for (const [plugin, marks] of Object.entries({ slow: 5, quick: 1 })) {
      const source = `(async () => { await 0; ${"mark();".repeat(marks)} })()`;
      profiler.withLabels({ plugin }, () => run(vm, source));
    }
    vm.runtime.executePendingJobs().unwrap();
  });
  const marks = labels[0].values.map(({ value, ms }) => [value, Math.round(ms / MARK_MS)]);
  assert.deepEqual(Object.fromEntries(marks), { slow: 5, quick: 1 });
});

test("allocations go to the function that made them", (t) => {
  const vm = markingContext(t);
  const source = "(function fill() { for (let i = 0; i < 100; i++) new Uint8Array(1e5) })()";
  const { allocations } = profile(() => run(vm, source), { allocations: true });
  const bytes = allocations.stacks
    .filter(({ locations }) => locations.some(({ frame }) => frame.name.startsWith("fill ")))
    .reduce((sum, stack) => sum + stack.bytes, 0);
  assert.ok(Math.abs(bytes / 1e7 - 1) < 0.1, `${bytes} bytes`);
});

test("dumping a value is [marshal], with the getters that it runs inside", (t) => {
  const vm = markingContext(t);
  const stacks = bareStacks(profile(() => run(vm, "({ get slow() { mark() } })")));
  assert.deepEqual(stacks, ["[marshal];get slow;mark"]);
});

/** The share of [marshal] where the host takes `ms` for each handle that it makes. */
function shareOfMarshal(vm, ms, roundsPerStep = 1) {
  const result = profile(
    () => {
      for (let round = 0; round < 20_000; round++) {
        vm.newNumber(round).dispose();
        clock.now += round % roundsPerStep === 0 ? ms * roundsPerStep : 0;
      }
    },
    { intervalMs: 0.1 },
  );
  const marshal = selfMs(result, "[marshal]");
  return marshal / (marshal + selfMs(result, "[idle]"));
}

test("a quick run of small calls is [marshal], and the host's own work between calls is not", (t) => {
  const vm = markingContext(t);
  assert.ok(shareOfMarshal(vm, 0.001) > 0.95);
  assert.equal(shareOfMarshal(vm, 0.02), 0);
});

test("they are told apart on a page's clock too, which moves in steps of 0.1 ms", (t) => {
  const vm = markingContext(t);
  assert.ok(shareOfMarshal(vm, 0.001, 100) > 0.95);
  assert.equal(shareOfMarshal(vm, 0.02, 5), 0);
});

test("a wait after such a run is [idle]", (t) => {
  const vm = markingContext(t);
  const result = profile(() => {
    run(vm, "Array.from({ length: 1000 }, (_, index) => ({ index }))");
    mark();
    run(vm, "1");
  });
  assert.deepEqual(bareStacks(result), ["[idle]"]);
});

test("copying a long text is [marshal]", (t) => {
  const vm = markingContext(t);
  const text = "é".repeat(10_000);
  for (const [Coder, method] of [
    [TextEncoder, "encodeInto"],
    [TextDecoder, "decode"],
  ]) {
    const original = Coder.prototype[method];
    const result = profile(() => {
      const slowed = t.mock.method(Coder.prototype, method, function (...args) {
        mark();
        return original.apply(this, args);
      });
      vm.newString(text).consume(vm.getString);
      slowed.mock.restore();
    });
    assert.deepEqual(bareStacks(result), ["[marshal]"], method);
  }
});

test("the module and its profile outlive a host that overflows its own stack", (t) => {
  const vm = markingContext(t);
  const identity = vm.evalCode("(value) => [value].map((same) => same)[0]").unwrap();
  const descend = () => {
    vm.callFunction(identity, vm.undefined, identity).dispose();
    descend();
  };
  const result = profile(() => {
    assert.throws(descend, RangeError);
    run(vm, "(function after() { mark() })()");
    mark();
  });
  assert.deepEqual(bareStacks(result), ["<main>;after;mark", "[idle]"]);
  identity.dispose();
});

test("a sink cannot run a script", (t) => {
  const vm = markingContext(t);
  const errors = new Set();
  const sink = () => {
    try {
      run(vm, "1");
    } catch (error) {
      errors.add(error.message);
    }
  };
  const session = profiler.start({ sink });
  run(vm, "mark()");
  session.stop();
  assert.match([...errors].join(), /^QuickJS cannot be used from inside a profiler's sink[^,]*$/);
});

test("a heap snapshot has what every runtime holds, and nothing of a disposed one", (t) => {
  const contexts = {
    First: markingContext(t),
    Second: markingContext(t),
    Gone: module.newContext(),
  };
  const handles = Object.entries(contexts).map(([name, vm]) =>
    vm.evalCode(`new (class ${name} {})()`).unwrap(),
  );
  contexts.Gone.dispose();
  const { strings } = JSON.parse(new TextDecoder().decode(profiler.heapSnapshot()));
  handles.slice(0, 2).forEach((handle) => handle.dispose());
  assert.deepEqual(
    Object.keys(contexts).filter((name) => strings.includes(name)),
    ["First", "Second"],
  );
});

test("a heap snapshot has a string that only a handle holds, until that is disposed of", (t) => {
  const handle = markingContext(t).newString("only the host has this");
  const isInSnapshot = () => Buffer.from(profiler.heapSnapshot()).includes("only the host has");
  assert.ok(isInSnapshot());
  handle.dispose();
  assert.ok(!isInSnapshot());
});

test("what a disposed runtime allocated is not live, even behind a forgotten handle", (t) => {
  const source = (name) => `(function ${name}() { return new Uint8Array(5e6) })()`;
  let kept;
  const { live } = profile(
    () => {
      const gone = module.newContext();
      gone.evalCode(source("forgotten"));
      gone.dispose();
      kept = markingContext(t).evalCode(source("held"));
    },
    { allocations: true },
  );
  kept.dispose();
  const names = live.stacks.flatMap(({ locations }) => locations.map(({ frame }) => frame.name));
  assert.ok(names.includes("held (eval.js:1)") && !names.includes("forgotten (eval.js:1)"));
});
