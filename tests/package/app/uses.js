import { newQuickJSWASMModuleFromVariant } from "quickjs-emscripten-core";
import { createLua } from "samplepoint/lua";
import { attachPyodide } from "samplepoint/pyodide";
import { createQuickJS } from "samplepoint/quickjs";
import { perfVariant, profilerOf, variant } from "samplepoint/quickjs-emscripten";
import { readTrace } from "samplepoint/trace";
import { LuaFactory, profilerOf as profilerOfEngine } from "samplepoint/wasmoon";

/** What `work` returns, by way of a trace. */
function recorded(profiler, work) {
  const session = profiler.start();
  profiler.mark(String(work()));
  return Number(readTrace(session.stop()).marks[0].name);
}

async function ownApi(create, source) {
  const [plain, perf] = [await create(), await create({ perf: true })];
  return [plain.run(source), recorded(perf.profiler, () => perf.run(source))];
}

async function wasmoon() {
  const plain = await new LuaFactory().createEngine();
  const perf = await new LuaFactory(undefined, undefined, { perf: true }).createEngine();
  const source = "return 6 * 7";
  return [
    await plain.doString(source),
    recorded(profilerOfEngine(perf), () => perf.doStringSync(source)),
  ];
}

async function variants() {
  const plain = await newQuickJSWASMModuleFromVariant(variant);
  const perf = await newQuickJSWASMModuleFromVariant(perfVariant);
  return [plain.evalCode("6 * 7"), recorded(profilerOf(perf), () => perf.evalCode("6 * 7"))];
}

const USES = {
  lua: () => ownApi(createLua, "return 6 * 7"),
  quickjs: () => ownApi(createQuickJS, "6 * 7"),
  wasmoon,
  variants,
  // Pyodide itself is too large to load in every toolchain.
  pyodide: () => attachPyodide({}).catch(({ name }) => name),
};

/** For each, the answers of its plain and its perf build, or the error. */
export async function useEveryEntryPoint() {
  const outcome = {};
  for (const [name, use] of Object.entries(USES)) {
    outcome[name] = await use().catch(String);
  }
  return outcome;
}
