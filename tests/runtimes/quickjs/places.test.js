import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { hashSource, readProfile } from "../../../dist/trace/index.js";
import { project } from "../../support/cli.js";
import { profileOf } from "../../support/profile.js";
import { createMarkingQuickJS } from "./support/recorded.js";

async function traceOf(work) {
  const quickjs = await createMarkingQuickJS();
  const session = quickjs.profiler.start();
  work(quickjs);
  return session.stop();
}

const locationsIn = ({ stacks }) => stacks.flatMap(({ locations }) => locations);
const namesIn = (trace) => [...profileOf(trace).functions.keys()].filter((name) => /\(/.test(name));

test("functions on one line are told apart by where they start", async () => {
  const line =
    "class Cheap{run(){mark()}}class Dear{run(){mark();mark()}}new Cheap().run();new Dear().run();" +
    "[()=>{mark()},(a)=>{mark()},async()=>{mark()},function(){mark()}].map(f=>f())";
  for (const [before, number] of [
    ["", 1],
    ["\ufeff", 1],
    ["/*\n*/`\r\n`;\r\n", 4],
  ]) {
    const names = namesIn(await traceOf((quickjs) => quickjs.run(before + line, { name: "p.js" })));
    for (const [name, start] of [
      ["run", "run(){mark()}"],
      ["run", "run(){mark();"],
      ["<anonymous>", "()=>{mark()},(a)"],
      ["<anonymous>", "(a)=>"],
      ["<anonymous>", "async()"],
      ["<anonymous>", "function()"],
    ]) {
      const expected = `${name} (p.js:${number}:${line.indexOf(start) + 1})`;
      assert.ok(names.includes(expected), `${expected} is not in ${names}`);
    }
  }
});

test("a sample has the column of the call that it is in", async () => {
  const line = "function f(){mark();let a=1;mark(a)}f()";
  const trace = await traceOf((quickjs) => quickjs.run(line, { name: "p.js" }));
  const calls = locationsIn(readProfile(trace, { columns: true }))
    .filter(({ frame }) => frame.functionName === "f")
    .map(({ column }) => column - 1);
  assert.equal(calls.length, 2);
  for (const [index, call] of ["mark()", "mark(a)"].entries()) {
    const offset = calls[index] - line.indexOf(call);
    assert.ok(offset >= 0 && offset < call.length, `${call} is not at ${calls[index]}`);
  }
});

const BODY =
  "function f() {\n  for (let i = 0; i < 20; i++)\n    for (const end = performance.now() + 1; mark(), performance.now() < end; );\n}\n";
const FILES = {
  plain: Buffer.from(BODY),
  "with a BOM, a #! line and CR LF": Buffer.from(
    `\ufeff#!/bin/qjs\n${BODY}`.replaceAll("\n", "\r\n"),
  ),
  "with text beyond ASCII": Buffer.from(`// é 😀\n${BODY}`),
  "in Latin-1": Buffer.from(`// é\nvar word = "é" + \`é\` + /é/.source;\n${BODY}`, "latin1"),
};

function hashOfF(profile) {
  return locationsIn(profile).find(({ frame }) => frame.functionName === "f").frame.sourceHash;
}

for (const [name, start] of Object.entries(FILES)) {
  const script = Buffer.concat([start, Buffer.from("f()")]);
  const module = Buffer.concat([start, Buffer.from("export default f()")]);

  test(`the API records the hash of a file ${name}`, async () => {
    for (const [bytes, work] of [
      [script, (quickjs) => quickjs.run(script)],
      [module, (quickjs) => quickjs.run(module)],
      [module, (quickjs) => (quickjs.addModule("m", module), quickjs.run("import 'm'"))],
    ]) {
      assert.equal(hashOfF(readProfile(await traceOf(work))), hashSource(bytes));
    }
  });

  test(`samplepoint run records the hash of a file ${name}`, (t) => {
    const mark = Buffer.from("\nfunction mark() {}");
    const files = {
      "s.js": Buffer.concat([script, mark]),
      "m.mjs": Buffer.concat([module, mark]),
      "importer.mjs": "import './m.mjs'",
    };
    const { run, folder } = project(t, files);
    for (const [main, file] of [
      ["s.js", "s.js"],
      ["importer.mjs", "m.mjs"],
    ]) {
      assert.equal(run(["-o", "t.nettrace", main]).status, 0);
      assert.equal(
        hashOfF(readProfile(readFileSync(join(folder, "t.nettrace")))),
        hashSource(files[file]),
      );
    }
  });
}

test("two texts under one name keep their own hashes, and eval's have none", async () => {
  const texts = ["function f() { mark() } f()", "function f() { mark(); } f()"];
  const trace = await traceOf((quickjs) => {
    texts.forEach((text) => quickjs.run(text, { name: "p.js" }));
    quickjs.run("eval('function g() { mark() } g()')");
  });
  const hashesOf = (name) =>
    locationsIn(readProfile(trace))
      .filter(({ frame }) => frame.functionName === name)
      .map(({ sourceHash }) => sourceHash);
  assert.deepEqual(
    hashesOf("f"),
    texts.map((text) => hashSource(Buffer.from(text))),
  );
  assert.deepEqual(hashesOf("g"), [null]);
});
