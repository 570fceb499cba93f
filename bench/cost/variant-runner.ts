// Usage: variant-runner.ts stock|plain|perf|recording PROGRAM
// Runs a module in quickjs-emscripten. Prints its output, then its seconds on a line of their own.
import { readFileSync } from "node:fs";
import { openContext, sumPrices } from "./variant-host.js";

const GUEST_CALLS = 20_000;

const [build, program] = process.argv.slice(2);
if (build === undefined || program === undefined) {
  throw new Error("usage: variant-runner.ts stock|plain|perf|recording PROGRAM");
}
const vm = await openContext(build);
const source = readFileSync(program, "utf8");

const started = performance.now();
const result = vm.unwrapResult(vm.evalCode(source, program, { type: "module" }));
vm.unwrapResult(vm.runtime.executePendingJobs());
const state = vm.getPromiseState(result);
if (state.type !== "fulfilled") {
  throw new Error(`${program} is ${state.type}`);
}
const price = vm.getProp(state.value, "price");
if (vm.typeof(price) === "function") {
  console.log("guest_calls", sumPrices(vm, price, GUEST_CALLS));
}
console.log(((performance.now() - started) / 1000).toFixed(6));
