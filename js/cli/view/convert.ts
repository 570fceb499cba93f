import { Option, type Command } from "commander";
import { cpuprofile } from "../../analysis/export/cpuprofile.js";
import { firefoxProfile } from "../../analysis/export/firefox.js";
import { foldedAllocations, foldedTime } from "../../analysis/export/folded.js";
import { pprofAllocations, pprofTime } from "../../analysis/export/pprof.js";
import { speedscopeAllocations, speedscopeTime } from "../../analysis/export/speedscope.js";
import { UserError } from "../../base/node/errors.js";
import { addFilterOptions } from "../shared/filter-options.js";
import { traceFilesOf } from "../shared/load-profile.js";
import { OutputFile } from "../shared/output-file.js";
import { checkOutput, EXPORT } from "../shared/output-rules.js";
import { writeOutput } from "../shared/output.js";
import { Traces, TRACES_HELP } from "../shared/traces.js";
import {
  addPageOptions,
  loadAndWarn,
  preparePage,
  requireAllocations,
  seeksSources,
  type PageOptions,
} from "./page.js";

const FORMATS = ["folded", "speedscope", "pprof", "cpuprofile", "firefox", "html"] as const;
type Format = (typeof FORMATS)[number];

const HELP_FOOTER = `
Formats:
  html        one offline page: timeline, flame graph, functions and lines; it
              holds the text of your scripts only with --sources
  speedscope  for speedscope, with the samples in the order of time
  pprof       for pprof, with lines; binary
  cpuprofile  for Chrome's DevTools and VS Code; time only
  firefox     for Firefox Profiler and Perfetto, with marks, labels and counters
  folded      one stack a line: frames from the root joined by ";", a space,
              then microseconds or bytes. flamegraph.pl reads it.

Example:
  samplepoint convert game.nettrace --format html -o game.html`;

interface ConvertOptions extends PageOptions {
  readonly format?: Format;
  readonly output?: string;
}

export function addConvertCommand(program: Command): void {
  const command = program
    .command("convert")
    .description("write a trace as a web page, or in a format that other tools read")
    .usage("<trace...> --format <format> [options]")
    .argument("<trace...>", TRACES_HELP)
    .addOption(new Option("--format <format>", "what to write").choices(FORMATS))
    .option("-o, --output <file>", "where to write it (default: standard output)")
    .option("--allocations", "write allocated bytes rather than time");
  addPageOptions(addFilterOptions(command)).addHelpText("after", HELP_FOOTER).action(convert);
}

async function convert(paths: string[], options: ConvertOptions): Promise<void> {
  const output = options.output === "-" ? undefined : options.output;
  const format = checkedFormat({ ...options, output });
  const traces = new Traces(paths);
  if (output !== undefined) {
    const baselines = options.baseline === undefined ? [] : traceFilesOf([options.baseline]);
    checkOutput(output, EXPORT, [
      ...traces.files.map((path): [string, string] => [path, "the trace being converted"]),
      ...baselines.map((path): [string, string] => [path, "the baseline"]),
      ...(options.sourceMap ?? []).map(({ map }): [string, string] => [
        map.title,
        "a source map being read",
      ]),
    ]);
  }
  const pieces =
    format === "html"
      ? [(await preparePage(traces, options))()]
      : await exported(format, traces, options);
  if (output === undefined) {
    await writeOutput(pieces);
  } else {
    new OutputFile(output, EXPORT).finishWith(pieces);
  }
}

/** Refuses options that do not go with the format. */
function checkedFormat(options: ConvertOptions): Format {
  const { format } = options;
  // Checked here because commander's message for a missing option does not list the choices.
  if (format === undefined) {
    throw new UserError(`convert needs --format; the formats are: ${FORMATS.join(", ")}`);
  }
  if (format === "pprof" && options.output === undefined && process.stdout.isTTY) {
    throw new UserError("pprof is binary, and is not written to a terminal; name a file with -o");
  }
  if (format === "cpuprofile" && options.allocations) {
    throw new UserError("cpuprofile holds only time; any other format can hold --allocations");
  }
  if (format !== "html" && (seeksSources(options) || options.sources)) {
    throw new UserError(`${format} holds no sources; only html does`);
  }
  if (format !== "html" && options.baseline !== undefined) {
    throw new UserError(`${format} holds no comparison; only html does`);
  }
  if (format !== "html" && options.live) {
    throw new UserError(`${format} holds no live allocations; only html does`);
  }
  return format;
}

async function exported(
  format: Exclude<Format, "html">,
  traces: Traces,
  options: PageOptions,
): Promise<Iterable<string | Uint8Array>> {
  const timeline = format === "cpuprofile" || (format === "speedscope" && !options.allocations);
  const profile = await loadAndWarn(traces, options, {
    timeline,
    history: format === "firefox",
    columns: format === "pprof",
    tags: format === "pprof",
  });
  const allocations = options.allocations ? requireAllocations(profile, traces.name) : null;
  const { title } = traces;
  switch (format) {
    case "folded":
      return allocations ? foldedAllocations(allocations) : foldedTime(profile);
    case "speedscope":
      return allocations
        ? speedscopeAllocations(allocations, title)
        : speedscopeTime(profile, title);
    case "pprof":
      return allocations ? pprofAllocations(allocations, profile) : pprofTime(profile);
    case "cpuprofile":
      return cpuprofile(profile);
    case "firefox":
      return firefoxProfile(profile, title);
  }
}
