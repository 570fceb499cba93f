// Usage: embedded-runner.ts [--perf] [--limits] [--sethook] PROGRAM
// Prints the program's output, then its seconds on a line of their own.
import { buildSync } from "esbuild";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { importBuilt } from "./built.js";
import { openLuaFor } from "./embedded-lua.js";

/** Far beyond what any program needs, so that only the watching costs anything. */
const LIMITS = { timeMs: 3_600_000, memoryBytes: 1 << 30 };

/** What an embedder would do without limits. */
const TIMEOUT_BY_HOOK = `
  local deadline = os.clock() + 3600
  debug.sethook(function() assert(os.clock() < deadline) end, "", 1000)`;

const { values: flags, positionals } = parseArgs({
  options: { perf: { type: "boolean" }, limits: { type: "boolean" }, sethook: { type: "boolean" } },
  allowPositionals: true,
});
const options = { perf: flags.perf ?? false, ...(flags.limits && { limits: LIMITS }) };

async function prepareLua(path: string): Promise<() => unknown> {
  const lua = await openLuaFor(path, options);
  lua.run(flags.sethook ? TIMEOUT_BY_HOOK : "");
  const source = readFileSync(path);
  return () => lua.run(source, { name: path });
}

async function prepareQuickJS(path: string): Promise<() => unknown> {
  const { createQuickJS } =
    await importBuilt<typeof import("../../js/runtimes/quickjs/index.js")>("quickjs/index.js");
  const quickjs = await createQuickJS(options);
  // esbuild only finds the modules. Bundling would change their text, which a program may read.
  const { metafile } = buildSync({
    entryPoints: [path],
    bundle: true,
    write: false,
    metafile: true,
  });
  for (const file of Object.keys(metafile.inputs).map((input) => resolve(input))) {
    if (file !== resolve(path)) {
      quickjs.addModule(file, readFileSync(file));
    }
  }
  const source = readFileSync(path);
  return () => quickjs.run(source, { name: path });
}

const [program] = positionals;
if (program === undefined) {
  throw new Error("usage: embedded-runner.ts [--perf] [--limits] [--sethook] PROGRAM");
}
const run = await (program.endsWith(".lua") ? prepareLua : prepareQuickJS)(program);
const started = performance.now();
run();
console.log(((performance.now() - started) / 1000).toFixed(6));
