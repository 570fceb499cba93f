// One observation of a piece of work, at which the builds take turns.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { printObservation } from "../cost/observations.js";
import type { Side } from "../cost/turns.js";
import { openContext, sumPrices } from "../cost/variant-host.js";
import { openOwnApi } from "./own-api.js";

const WORK_FILE = fileURLToPath(new URL("work.js", import.meta.url));
const GUEST_CALLS = 100;
const STEPS = 8;

const [work = "", api, ...builds] = process.argv.slice(2);

async function openVariant(build: string): Promise<Side> {
  const vm = await openContext(build);
  const source = readFileSync(WORK_FILE, "utf8");
  const exports = vm.unwrapResult(vm.evalCode(source, WORK_FILE, { type: "module" }));
  const run = vm.getProp(exports, work);
  if (work === "price") {
    return () => void sumPrices(vm, run, GUEST_CALLS);
  }
  return (step) =>
    vm
      .newNumber(step)
      .consume((number) => vm.unwrapResult(vm.callFunction(run, vm.undefined, number)))
      .dispose();
}

/** All steps are one turn, since a bell is trusted only where the work comes in long bursts. */
async function open(build: string): Promise<Side> {
  const name = build === "control" ? "plain" : build;
  const side = await (api === "own" ? openOwnApi(name, WORK_FILE, work) : openVariant(name));
  return () => {
    for (let step = 0; step < STEPS; step++) {
      side(step);
    }
  };
}

await printObservation(builds, open);
