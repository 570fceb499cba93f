import { Option, type Command } from "commander";
import { foldedLines, printable, recordingWarnings, type Profile } from "../trace/index.js";
import { CliError } from "./errors.js";
import { loadProfile } from "./load-profile.js";
import { warn, writeOutput } from "./output.js";
import { isSameFile } from "./same-file.js";

const EXPORTERS = {
  folded: foldedLines,
} satisfies Record<string, (profile: Profile) => Iterable<string>>;

const FORMATS = Object.keys(EXPORTERS);

const HELP_FOOTER = `
Formats:
  folded  one stack a line: frames from the root joined by ";", a space, then
          microseconds. speedscope and flamegraph.pl read it.

Example:
  samplepoint convert game.nettrace --format folded -o game.folded`;

interface ConvertOptions {
  readonly format?: keyof typeof EXPORTERS;
  readonly output?: string;
}

export function addConvertCommand(program: Command): void {
  program
    .command("convert")
    .description("write a trace in a format that other tools read")
    .usage("<trace> --format <format> [-o <file>]")
    .argument("<trace>", "a .nettrace file")
    .addOption(new Option("--format <format>", "what to write").choices(FORMATS))
    .option("-o, --output <file>", "where to write it (default: standard output)")
    .addHelpText("after", HELP_FOOTER)
    .action(convert);
}

async function convert(tracePath: string, { format, output }: ConvertOptions): Promise<void> {
  // Checked here because commander's message for a missing option does not list the choices.
  if (format === undefined) {
    throw new CliError(`convert needs --format; the formats are: ${FORMATS.join(", ")}`);
  }
  if (output !== undefined && (await isSameFile(tracePath, output))) {
    throw new CliError(`cannot write ${printable(output)}: it is the trace being converted`);
  }
  const profile = await loadProfile(tracePath);
  recordingWarnings(profile).forEach(warn);
  await writeOutput(EXPORTERS[format](profile), output);
}
