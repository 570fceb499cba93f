import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { serializePgoProfile } from "../../../dist/runtimes/lua/pgo/format.js";
import { diamond, profileOf } from "../../runtimes/lua/pgo/support/profiles.js";
import { findGraphviz, skipUnless } from "../../support/requirements.js";
import { assertOneLineError, folderWithTrace, TRACE } from "../../trace/support/command.js";
import { gameTrace } from "../../trace/support/trace-builder.js";

const graphviz = findGraphviz();
const DUMP = ["--dump-worst-overlap-graphs-to", "out/graphs"];

function folderWithProfiles(t, a, b) {
  const { folder, samplepoint } = folderWithTrace(t, gameTrace().stop());
  writeFileSync(join(folder, "a.pgo"), serializePgoProfile(profileOf(...a)));
  writeFileSync(join(folder, "b.pgo"), serializePgoProfile({ source: "samples", functions: b }));
  return {
    samplepoint,
    graphs: join(folder, DUMP[1]),
    compare: (...options) => samplepoint("pgo", "compare", "a.pgo", "b.pgo", ...options),
  };
}

const steady = diamond(2, 2, { name: "stea\u001bdy" });
const A = [diamond(3, 1), steady, diamond(1, 1, { name: "rare" })];
const B = [diamond(1, 3), steady];

test("the text gives the overall scores, then the functions that cost the most", (t) => {
  assert.deepEqual(folderWithProfiles(t, A, B).compare().stdout.split("\n"), [
    "A is a.pgo (instrumented)",
    "B is b.pgo (samples)",
    "",
    "Block overlap     0.825",
    "Edge overlap      0.675",
    "Spearman          0.800",
    "Function overlap  0.800",
    "",
    "In both: 2 functions, with 90.0% of the weight",
    "Only in A: 1 function, with 10.0% of the weight",
    "",
    "  A %    B %  Block overlap  Edge overlap  Spearman  Function",
    "20.0%      -         only A             -         -  rare (src/game.lua:10)",
    "40.0%  50.0%          0.833         0.500     0.778  choose (src/game.lua:10)",
    "40.0%  50.0%          1.000         1.000     1.000  stea\\x1bdy (src/game.lua:10)",
    "",
  ]);
});

test("--json has the overall scores at its top level, and every function", (t) => {
  const { stdout } = folderWithProfiles(t, A, B).compare("--json", "--top", "1", ...DUMP);
  const { functions, ...overall } = JSON.parse(stdout);
  assert.deepEqual(overall, {
    blockOverlap: 0.825,
    edgeOverlap: 0.675,
    spearman: 0.8,
    functionOverlap: 0.8,
  });
  assert.equal(functions.length, 3);
  assert.deepEqual(functions[2], {
    name: "stea\u001bdy (src/game.lua:10)",
    presence: "both",
    weight: 0.45,
    shareA: 0.4,
    shareB: 0.5,
    blockOverlap: 1,
    edgeOverlap: 1,
    spearman: 1,
  });
});

test("a function that differs gets a graph, with both weights on its blocks and edges", (t) => {
  const { compare, graphs } = folderWithProfiles(t, A, B);
  assert.match(compare(...DUMP).stderr, /wrote 1 graph to out\/graphs/);
  assert.deepEqual(readdirSync(graphs), ["01-choose.dot"]);
  const dot = readFileSync(join(graphs, "01-choose.dot"), "utf8");
  assert.match(dot, /b1 \[label="line 12, offset 2\\nA 8.3% +B 25.0%"/);
  assert.match(dot, /b0 -> b2 \[label=" +A 37.5% \\n +B 12.5% "/);
});

test("Graphviz draws any name as its text", { skip: skipUnless(graphviz, "Graphviz") }, (t) => {
  const name = '../"];x->y;//\\N&lt;<b>\\';
  const { compare, graphs } = folderWithProfiles(
    t,
    [diamond(3, 1, { name })],
    [diamond(1, 3, { name })],
  );
  compare(...DUMP);
  const [file] = readdirSync(graphs);
  assert.match(file, /^01-[\w-]+\.dot$/);

  const drawing = JSON.parse(execFileSync(graphviz, ["-Tjson", join(graphs, file)]));
  assert.equal(drawing._ldraw_.find(({ op }) => op === "T").text, `${name} (src/game.lua:10)`);
  assert.deepEqual([drawing.objects.length, drawing.edges.length], [4, 4]);
});

test("profiles of different programs score 0, with a warning", (t) => {
  const { stdout, stderr } = folderWithProfiles(t, [diamond(1, 1)], [steady]).compare("--json");
  assert.equal(JSON.parse(stdout).blockOverlap, 0);
  assert.match(stderr, /warning: .*no function in common/);
});

test("what cannot be compared or written is an error that names it", (t) => {
  const { samplepoint, compare } = folderWithProfiles(t, A, [diamond(0, 0)]);
  assertOneLineError(compare(), /b\.pgo has no counts/);
  assertOneLineError(samplepoint("pgo", "compare", "a.pgo", TRACE), /nettrace: it is a trace/);
  assertOneLineError(
    samplepoint("pgo", "compare", "a.pgo", "a.pgo", DUMP[0], "b.pgo"),
    /cannot make the folder b\.pgo/,
  );
});
