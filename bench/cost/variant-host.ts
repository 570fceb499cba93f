// An app of quickjs-emscripten, for the benchmarks of our variants.
import { readFileSync } from "node:fs";
import {
  newQuickJSWASMModuleFromVariant,
  type QuickJSContext,
  type QuickJSHandle,
} from "quickjs-emscripten-core";
import { importBuilt } from "./built.js";

async function loadContext(build: string): Promise<QuickJSContext> {
  if (build === "stock") {
    const stock = import("@jitl/quickjs-ng-wasmfile-release-sync");
    return (await newQuickJSWASMModuleFromVariant(stock)).newContext();
  }
  const ours = await importBuilt<typeof import("samplepoint/quickjs-emscripten")>(
    "runtimes/quickjs/variant/index.js",
  );
  const module = await newQuickJSWASMModuleFromVariant(
    build === "plain" ? ours.variant : ours.perfVariant,
  );
  if (build === "recording" || build === "allocations") {
    ours.profilerOf(module).start({ intervalMs: 1, allocations: build === "allocations" });
  }
  return module.newContext();
}

/** `build` is stock, plain, perf, recording or allocations. */
export async function openContext(build: string): Promise<QuickJSContext> {
  const vm = await loadContext(build);
  const functions: Record<string, (...args: QuickJSHandle[]) => QuickJSHandle | undefined> = {
    log: (...args) => void console.log(args.map((value) => vm.getString(value)).join(" ")),
    add: (...args) => vm.newNumber(args.reduce((sum, value) => sum + vm.getNumber(value), 0)),
    shout: (text) => vm.newString(vm.getString(text).toUpperCase()),
  };
  for (const [name, body] of Object.entries(functions)) {
    vm.newFunction(name, body).consume((handle) => vm.setProp(vm.global, name, handle));
  }
  vm.unwrapResult(vm.evalCode("globalThis.console = { log }")).dispose();
  vm.runtime.setModuleLoader((path) => readFileSync(path, "utf8"));
  return vm;
}

/** Makes objects through handles, calls `price` with each, and sums the totals that it gives. */
export function sumPrices(vm: QuickJSContext, price: QuickJSHandle, calls: number): number {
  let sum = 0;
  for (let count = 0; count < calls; count++) {
    const item = vm.newObject();
    vm.newString(`item ${String(count)}`).consume((name) => vm.setProp(item, "name", name));
    vm.newNumber(count).consume((number) => vm.setProp(item, "count", number));
    const result = vm.unwrapResult(item.consume(() => vm.callFunction(price, vm.undefined, item)));
    sum += (result.consume((handle): unknown => vm.dump(handle)) as { total: number }).total;
  }
  return sum;
}
