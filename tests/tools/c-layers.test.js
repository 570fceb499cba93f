import assert from "node:assert/strict";
import { test } from "node:test";
import { checkCLayers, findCLayerFaults } from "../../tools/c-layers.js";
import { project } from "../support/cli.js";

test("the source keeps to its layers", () => {
  assert.equal(checkCLayers(), true);
});

const JIT = "src/runtimes/lua/jit";

for (const [file, spelling, header, isAllowed] of [
  ["src/core/sampler/a.c", '"eventpipe/b.h"', "src/core/eventpipe/b.h", true],
  ["src/core/eventpipe/a.c", '"sampler/b.h"', "src/core/sampler/b.h", false],
  ["src/core/sampler/a.h", '"../../hosts/wasi/b.h"', "src/hosts/wasi/b.h", false],
  ["src/hosts/wasi/a.c", '"sampler/b.h"', "src/core/sampler/b.h", true],
  ["src/hosts/wasi/a.c", '"../emscripten/b.h"', "src/hosts/emscripten/b.h", false],
  ["src/runtimes/quickjs/host/a.c", '"samplepoint/b.h"', "include/samplepoint/b.h", true],
  ["src/runtimes/quickjs/host/a.c", "<sampler/b.h>", "src/core/sampler/b.h", false],
  ["src/runtimes/quickjs/host/a.c", '"hooks/b.h"', "src/runtimes/lua/hooks/b.h", false],
  ["src/listeners/node/a.cpp", '"eventpipe/b.h"', "src/core/eventpipe/b.h", false],
  ["src/listeners/a.c", '"samplepoint/b.h"', "include/samplepoint/b.h", false],
  [`${JIT}/a.c`, '"pgo/b.h"', `${JIT}/pgo/b.h`, true],
  [`${JIT}/pgo/a.c`, '"jit/b.h"', `${JIT}/b.h`, false],
  [`${JIT}/helpers/a.c`, '"jit/emit/b.h"', `${JIT}/emit/b.h`, false],
]) {
  test(`${file} may${isAllowed ? "" : " not"} include ${header}`, (t) => {
    const { folder } = project(t, { [file]: `#include ${spelling}\n`, [header]: "" });
    const faults = findCLayerFaults(folder).map((fault) => fault.split(",")[0]);
    assert.deepEqual(faults, isAllowed ? [] : [`${file} includes ${header}`]);
  });
}

test("a new folder has to be given its place", (t) => {
  const { folder } = project(t, { "src/core/new/a.c": "" });
  assert.deepEqual(findCLayerFaults(folder), ["src/core/new/a.c is in no layer"]);
});
