import assert from "node:assert/strict";
import { join } from "node:path";
import { folderWithTrace, TRACE } from "../../../trace/support/command.js";
import { TraceBuilder } from "../../../trace/support/trace-builder.js";

/** Converts `bytes` with the CLI, and returns the path of the result. */
export function convert(t, bytes, format, ...options) {
  const { folder, samplepoint } = folderWithTrace(t, bytes);
  const output = join(folder, `out.${format}`);
  const result = samplepoint("convert", TRACE, "--format", format, "-o", output, ...options);
  assert.equal(result.status, 0, result.stderr);
  return output;
}

/** 100 ms of direct and mutual recursion, in both tiers, with samples that share a stamp. */
export function recursiveTrace() {
  const trace = new TraceBuilder().status();
  const main = trace.script("<main>", "tree.lua", 0);
  const walk = trace.script("walk", "tree.lua", 3);
  const compiledWalk = trace.script("walk", "tree.lua", 3, 1);
  const visit = trace.script("visit", "tree.lua", 10);
  const gc = trace.builtin("[gc]");
  const weightless = trace.builtin("never.seen");
  return trace
    .spend(0, [main(20), weightless])
    .spend(30, [main(20), walk(5), walk(5), compiledWalk(4)])
    .spend(0, [main(20), walk(5), weightless])
    .spend(0, [main(20)])
    .spend(20, [main(20), walk(6), visit(11), compiledWalk(6), visit(12)])
    .spend(1, [main(21)])
    .spend(9, [main(20), walk(6), visit(12), gc])
    .spend(40, [main(20), walk(4)])
    .stop();
}

/** `[self, total]` in milliseconds. */
export const RECURSIVE_TIMES = {
  "walk (tree.lua:3)": [70, 99],
  "visit (tree.lua:10)": [20, 29],
  "[gc]": [9, 9],
  "<main> (tree.lua:0)": [1, 100],
};

/** Each name, and how it is shown where it cannot be kept as it is. */
export const AWKWARD_NAMES = new Map([
  ...[
    "</script><script>document.title='ran'</script>",
    "<!--<script>",
    '<img src=x onerror="document.title=`ran`">',
    "\"quotes' \\ &amp; $& $` {{licences}}",
    "__proto__",
    "é 日本 😀",
  ].map((name) => [name, name]),
  ["bell\x07 \x1b[2J\r\n\x7f\x9b", "bell\\x07 \\x1b[2J\\x0d\\x0a\\x7f\\x9b"],
  ["line\u2028paragraph\u2029", "line\\u2028paragraph\\u2029"],
  ["\u202egnp.exe\u2066", "\\u202egnp.exe\\u2066"],
]);

export const RAW_CONTROLS = /[^\P{Cc}\n]|[\u2028\u2029\p{Bidi_Control}]/u;

/** Every awkward name as a builtin of 10 ms, and as a type, label, mark, counter and warning. */
export function awkwardTrace() {
  const trace = new TraceBuilder().status({ allocationInterval: 1000 });
  for (const name of AWKWARD_NAMES.keys()) {
    const stack = [trace.builtin(name)];
    trace.label(0, name, name).mark(name).counter(name, 1).warning(name, 1).collect(name, 1);
    trace.allocate(name, 1000, 10, stack).spend(10, stack);
  }
  return trace.stop();
}

/** Two threads at once, as .NET records them: 30 ms of `first` and 20 ms of `second`. */
export function threadsTrace() {
  const trace = new TraceBuilder();
  const [first, second] = [trace.builtin("first"), trace.builtin("second")];
  return trace
    .sample([first], { threadId: 1, atMs: 0 })
    .sample([second], { threadId: 2, atMs: 0 })
    .sample([second], { threadId: 2, atMs: 20 })
    .sample([first], { threadId: 1, atMs: 30 })
    .finish();
}

export const emptyTrace = () => new TraceBuilder().status().finish();
