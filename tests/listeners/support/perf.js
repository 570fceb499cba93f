import { join } from "node:path";
import { groupBy } from "../../../dist/base/maps.js";
import { outputOf } from "./tools.js";

/** Runs perf in `folder`, and keeps it out of the home folder's cache. */
export function perfIn(folder, cache = "build-ids") {
  const perf = (...args) =>
    outputOf("perf", ["--buildid-dir", join(folder, cache), ...args], { cwd: folder });

  /** The rows of a flat report, most samples first, as the text of the sort key. */
  perf.rows = (file, ...options) =>
    perf("report", "-i", file, "--stdio", "--no-children", "-g", "none", "-q", ...options)
      .split("\n")
      .filter(Boolean)
      .map((row) => row.replace(/^\s*\S+%\s+(\[.\] )?/, "").trim());

  /** Within `binaries`. `perf report` would first find the lines of all Node, for half a minute. */
  perf.hottestLine = (file, binaries) => {
    const options = ["--hide-call-graph", "--no-inline", "--dsos", binaries.join()];
    const output = perf("script", "-i", file, ...options, "-F", "ip,srcline");
    const samples = groupBy(output.match(/\S+:\d+/g), (line) => line);
    return [...samples.values()].sort((a, b) => b.length - a.length)[0][0];
  };

  /** Those of samples in generated code, leaf first, as symbols. */
  perf.generatedStacks = (file) =>
    perf("script", "-i", file, "--no-inline", "-F", "ip,sym,dso")
      .split("\n\n")
      .map((sample) => sample.trim().split("\n"))
      .filter(([leaf]) => /jitted-\d+-\d+\.so\)$/.test(leaf))
      .map((frames) => frames.map((frame) => /^\s*\S+ (.*) \(.*\)$/.exec(frame)[1]));

  return perf;
}

export function shareOf(items, isCounted) {
  if (items.length < 20) {
    throw new Error(`${items.length} samples are too few to judge by`);
  }
  return items.filter(isCounted).length / items.length;
}
