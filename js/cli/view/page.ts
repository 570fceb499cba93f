// What `view` and `convert` have in common: reading the trace, and making the page.

import { readFile, realpath, stat } from "node:fs/promises";
import { type Command, Option } from "commander";
import { viewerPage, WITH_TIMELINE } from "../../analysis/viewer/html.js";
import {
  findSources,
  type FoundSources,
  sampledChunks,
  type SourceSearch,
} from "../../analysis/viewer/sources.js";
import { describeSystemError, UserError } from "../../base/node/errors.js";
import { listSome, printable } from "../../base/text.js";
import { SCRIPT_EXTENSIONS } from "../../runtimes/table.js";
import type { ReadOptions } from "../../trace/model/profile-reader.js";
import type { Allocations, Profile } from "../../trace/model/profile.js";
import { requireLive } from "../../trace/query/allocation-summary.js";
import { traceWarnings } from "../../trace/query/health.js";
import { loadSampledProfile, warnIfUnlike } from "../compare/load-compared.js";
import type { FilterOptions } from "../shared/filter-options.js";
import { ask } from "../shared/load-profile.js";
import { inform, warn } from "../shared/output.js";
import { Traces } from "../shared/traces.js";

const TEMPLATE = new URL("../../analysis/viewer/template.html", import.meta.url);
/** With those that a source map may lead to. */
const SOURCE_EXTENSIONS = [...SCRIPT_EXTENSIONS, ".ts", ".tsx", ".mts", ".cts", ".jsx"];

export interface PageOptions extends FilterOptions {
  readonly allocations?: boolean;
  readonly live?: boolean;
  readonly baseline?: string;
  readonly sources?: boolean;
  readonly sourceRoot?: readonly string[];
  readonly sourceExtension?: readonly string[];
}

export function addPageOptions(command: Command): Command {
  const append = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  return command
    .addOption(
      new Option(
        "--live",
        "open the page on what was still in use at the end, to find leaks",
      ).conflicts("allocations"),
    )
    .option(
      "--baseline <trace>",
      "an earlier trace or folder: colour the graph by what diff finds changed",
    )
    .option("--sources", "put the scripts' text in the page (default: for view, not for convert)")
    .option(
      "--source-root <folder>",
      "where the page's sources are (repeatable; default: the trace's folder and the current one)",
      append,
    )
    .option(
      "--source-extension <extension>",
      `a kind of source besides ${SOURCE_EXTENSIONS.join(", ")} (repeatable)`,
      append,
    )
    .option("--no-sources", "leave the scripts' text out of the page");
}

export function seeksSources({ sourceRoot, sourceExtension }: PageOptions): boolean {
  return (sourceRoot ?? sourceExtension) !== undefined;
}

export async function loadAndWarn(
  traces: Traces,
  options: FilterOptions,
  details: ReadOptions = {},
): Promise<Profile> {
  const profile = await traces.load(options, details);
  traceWarnings(profile).forEach(warn);
  return profile;
}

export function requireAllocations({ allocations }: Profile, tracePath: string): Allocations {
  if (allocations === null) {
    throw new UserError(
      `${printable(tracePath)} has no allocation samples; record it with --allocations`,
    );
  }
  return allocations;
}

/** With a baseline, both traces are read as `diff` reads them. */
async function loadProfiles(
  traces: Traces,
  options: PageOptions,
): Promise<{ profile: Profile; baseline?: { title: string; profile: Profile } }> {
  if (options.baseline === undefined) {
    return { profile: await loadAndWarn(traces, options, WITH_TIMELINE) };
  }
  if (options.allocations || options.live) {
    throw new UserError(
      "--baseline compares time, and cannot be used with --allocations or --live",
    );
  }
  const earlier = new Traces([options.baseline]);
  const before = await loadSampledProfile(earlier, options);
  const profile = await loadSampledProfile(traces, options, WITH_TIMELINE);
  warnIfUnlike(before, profile);
  const title = earlier.title === traces.title ? earlier.name : earlier.title;
  return { profile, baseline: { title, profile: before } };
}

/** Does all that can fail for a reason of the user's, and returns what makes the page. */
export async function preparePage(traces: Traces, options: PageOptions): Promise<() => string> {
  const { profile, baseline } = await loadProfiles(traces, options);
  if (options.allocations) {
    requireAllocations(profile, traces.name);
  }
  if (options.live) {
    ask(traces.name, () => requireLive(profile));
  }
  if (seeksSources(options) && options.sources === false) {
    throw new UserError("--no-sources cannot be used with --source-root or --source-extension");
  }
  if (seeksSources(options) && options.sources === undefined) {
    warn("the page holds no sources without --sources");
  }
  const sources: FoundSources = options.sources
    ? await findSources(
        sampledChunks(profile),
        await sourceSearch(traces, options),
        profile.originals,
      )
    : new Map<string, never>();
  tellOfSources(sources);
  const textOf = (chunk: string, hash: string | null): string | null | undefined => {
    const versions = sources.get(chunk);
    // Only the later trace's texts were sought, so another in the baseline is one that has changed.
    return versions?.get(hash) ?? (versions && (baseline || versions.has(hash)) ? null : undefined);
  };
  const template = await readFile(TEMPLATE, "utf8");
  return () =>
    viewerPage(profile, {
      template,
      title: traces.title,
      sources: { get: textOf },
      opensOn: options.live ? "live" : options.allocations ? "allocations" : "time",
      baseline,
    });
}

function tellOfSources(sources: FoundSources): void {
  const chunksWith = (fits: (text: string | null, hash: string | null) => boolean): string[] =>
    [...sources]
      .filter(([, texts]) => [...texts].some(([hash, text]) => fits(text, hash)))
      .map(([chunk]) => chunk);
  const held = chunksWith((text) => text !== null);
  const unchecked = chunksWith((_, hash) => hash === null);
  const changed = chunksWith((text) => text === null);
  if (held.length > 0) {
    inform(`the page holds the source of ${listSome(held)}`);
  }
  if (unchecked.length > 0) {
    inform(`unchecked, since the trace has no hash of the text that ran: ${listSome(unchecked)}`);
  }
  if (changed.length > 0) {
    warn(`source that has changed since it ran is not shown: ${listSome(changed)}`);
  }
}

async function sourceSearch(traces: Traces, options: PageOptions): Promise<SourceSearch> {
  const { sourceRoot, sourceExtension = [] } = options;
  return {
    roots: await Promise.all((sourceRoot ?? [...traces.folders, "."]).map(realFolder)),
    extensions: [
      ...SOURCE_EXTENSIONS,
      ...sourceExtension.map((text) => text.toLowerCase().replace(/^\.?/, ".")),
    ],
    matchesTails: sourceRoot !== undefined,
  };
}

async function realFolder(path: string): Promise<string> {
  const failure = (cause: string): UserError =>
    new UserError(`cannot look for sources in ${printable(path)}: ${cause}`);
  const real = await realpath(path).catch((error: unknown) => {
    throw failure(describeSystemError(error));
  });
  if (!(await stat(real)).isDirectory()) {
    throw failure("it is not a folder");
  }
  return real;
}
