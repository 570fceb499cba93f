import { InvalidArgumentError, type Command } from "commander";
import type { TraceFilter } from "../../trace/index.js";
import type { MappedReadOptions } from "../../trace/maps/chooser.js";
import { addSourceMapOptions, mapChooserOf, type SourceMapOptions } from "./source-map-options.js";

export interface FilterOptions extends SourceMapOptions {
  readonly label?: TraceFilter["labels"];
  readonly from?: string;
  readonly to?: string;
  readonly fromMs?: number;
  readonly toMs?: number;
}

/** The options that every command which reads a trace shares. */
export function addFilterOptions(command: Command): Command {
  command
    .option("--label <key=value>", "keep only the samples with this label (repeatable)", addLabel)
    .option("--from <mark>", "begin at the first mark of this name")
    .option("--to <mark>", "end at the next mark of this name");
  return addSourceMapOptions(addTimeRangeOptions(command));
}

export function addTimeRangeOptions(command: Command): Command {
  return command
    .option("--from-ms <n>", "begin this long after the first sample", parseMoment)
    .option("--to-ms <n>", "end this long after the first sample", parseMoment);
}

export function readOptionsOf(tracePath: string, options: FilterOptions): MappedReadOptions {
  const { label, from, to, fromMs, toMs } = options;
  return {
    filter: { labels: label, from, to, fromMs, toMs },
    sourceMaps: mapChooserOf(tracePath, options),
  };
}

function parseMoment(text: string): number {
  const ms = Number(text);
  if (text.trim() === "" || !Number.isFinite(ms) || ms < 0) {
    throw new InvalidArgumentError("It must be a number of milliseconds, from 0.");
  }
  return ms;
}

function addLabel(text: string, earlier: FilterOptions["label"] = {}): FilterOptions["label"] {
  const equals = text.indexOf("=");
  if (equals < 1) {
    throw new InvalidArgumentError("It must be KEY=VALUE, as in level=cave.");
  }
  const key = text.slice(0, equals);
  const earlierValues = new Map(Object.entries(earlier)).get(key) ?? [];
  return { ...earlier, [key]: [earlierValues, text.slice(equals + 1)].flat() };
}
