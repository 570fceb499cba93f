// The same work through samplepoint/quickjs, whose perf build can have a bell.
import { build as bundle } from "esbuild";
import type * as QuickJSApi from "samplepoint/quickjs";
import { importBuilt } from "../cost/built.js";
import type { Side } from "../cost/turns.js";

const { createQuickJS } = await importBuilt<typeof QuickJSApi>("quickjs/index.js");

/** `build` is plain, perf, recording or allocations. */
export async function openOwnApi(build: string, workFile: string, work: string): Promise<Side> {
  const { outputFiles } = await bundle({
    entryPoints: [workFile],
    bundle: true,
    globalName: "works",
    write: false,
  });
  const quickjs = await createQuickJS({ perf: build !== "plain" });
  quickjs.run(outputFiles.map(({ text }) => text).join(""), { name: "work.js" });
  quickjs.run("function takeStep(work, step) { works[work](step); }");
  if (build === "recording" || build === "allocations") {
    const allocations = build === "allocations";
    quickjs.profiler.start({ intervalMs: 1, allocations, sink: () => true });
  }
  return (step) => void quickjs.call("takeStep", work, step);
}
