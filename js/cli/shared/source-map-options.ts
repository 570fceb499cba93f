import { type Command, Option } from "commander";
import { explained, UserError } from "../../base/node/errors.js";
import { printable } from "../../base/text.js";
import { TraceFormatError } from "../../trace/index.js";
import { type GivenMap, MapChooser, takeUnusedMapWarnings } from "../../trace/maps/chooser.js";
import { readMapFile, scriptFinderFor } from "../../trace/maps/node.js";
import { warn } from "./output.js";
import { asShellWord } from "./trace-file.js";

export interface SourceMapOptions {
  readonly sourceMap?: readonly GivenMap[];
  readonly sourceMaps?: boolean;
  readonly sourceRoot?: readonly string[];
}

export function addSourceMapOptions(command: Command): Command {
  const without = new Option("--no-source-maps", "show the code as it ran").conflicts("sourceMap");
  return (
    command
      .addOption(sourceMapOption("the source map of a script that ran (repeatable)"))
      .addOption(without)
      // Of two traces, each may use only its own map.
      .hook("postAction", () => warnOfUnusedMaps(command.opts()))
  );
}

export function sourceMapOption(description: string): Option {
  return new Option("--source-map <file>", description).argParser(addMap);
}

/** The options again, for a command that is suggested. */
export function sourceMapWords({ sourceMap = [], sourceMaps = true }: SourceMapOptions): string[] {
  return sourceMaps
    ? sourceMap.flatMap(({ map }) => ["--source-map", asShellWord(map.title)])
    : ["--no-source-maps"];
}

export function mapChooserOf(tracePath: string, options: SourceMapOptions): MapChooser | undefined {
  const { sourceMap = [], sourceMaps = true, sourceRoot = [] } = options;
  return sourceMaps ? new MapChooser(sourceMap, scriptFinderFor(tracePath, sourceRoot)) : undefined;
}

export function warnOfUnusedMaps({ sourceMap = [] }: SourceMapOptions): void {
  takeUnusedMapWarnings(sourceMap).map(printable).forEach(warn);
}

function addMap(path: string, earlier: readonly GivenMap[] = []): GivenMap[] {
  try {
    return [...earlier, readMapFile(path)];
  } catch (error) {
    throw error instanceof TraceFormatError
      ? new UserError(error.message)
      : explained(error, `cannot read the source map ${printable(path)}`);
  }
}
