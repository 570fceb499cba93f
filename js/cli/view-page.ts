// What `view` and `convert` have in common: reading the trace, and making the page.

import { readFile, realpath, stat } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { Option, type Command } from "commander";
import { recordingWarnings } from "../trace/health.js";
import type { Allocations, Profile } from "../trace/profile.js";
import { listSome, printable } from "../trace/text.js";
import { viewerPage } from "../viewer/html.js";
import { findSources, SCRIPT_EXTENSIONS, type SourceSearch } from "../viewer/sources.js";
import { CliError, describeSystemError } from "./errors.js";
import { filterOf, type FilterOptions } from "./filter-options.js";
import { loadProfile } from "./load-profile.js";
import { warn } from "./output.js";

const TEMPLATE = new URL("../viewer/template.html", import.meta.url);

export interface PageOptions extends FilterOptions {
  readonly allocations?: boolean;
  readonly sources: boolean;
  readonly sourceRoot?: readonly string[];
  readonly sourceExtension?: readonly string[];
}

export function addSourceOptions(command: Command): Command {
  const append = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  return command
    .option(
      "--source-root <folder>",
      "where the page's sources are (repeatable; default: the current folder and the trace's)",
      append,
    )
    .option(
      "--source-extension <extension>",
      `a kind of source besides ${SCRIPT_EXTENSIONS.join(", ")} (repeatable)`,
      append,
    )
    .addOption(
      new Option("--no-sources", "leave sources out of the page").conflicts([
        "sourceRoot",
        "sourceExtension",
      ]),
    );
}

export async function loadAndWarn(
  tracePath: string,
  options: FilterOptions,
  timeline = false,
): Promise<Profile> {
  const profile = await loadProfile(tracePath, { filter: filterOf(options), timeline });
  recordingWarnings(profile).forEach(warn);
  return profile;
}

export function requireAllocations({ allocations }: Profile, tracePath: string): Allocations {
  if (allocations === null) {
    throw new CliError(
      `${printable(tracePath)} has no allocation samples; record it with --allocations`,
    );
  }
  return allocations;
}

export async function makePage(
  profile: Profile,
  tracePath: string,
  options: PageOptions,
): Promise<string> {
  if (options.allocations) {
    requireAllocations(profile, tracePath);
  }
  const sources = options.sources
    ? await findSources(sampledChunks(profile), await sourceSearch(tracePath, options))
    : new Map<string, string>();
  if (sources.size > 0) {
    const names = listSome([...sources.keys()]);
    console.error(`samplepoint: the page holds the source of ${names} (--no-sources omits it)`);
  }
  return viewerPage(profile, {
    template: await readFile(TEMPLATE, "utf8"),
    title: basename(tracePath),
    sources,
    allocations: options.allocations,
  });
}

/** The heaviest first. A chunk that the page cannot show is left out, so none rides along unseen. */
function sampledChunks({ stacks, allocations }: Profile): Set<string> {
  const chunks = new Set<string>();
  const heaviestFirst = [...stacks.toSorted((a, b) => b.ms - a.ms), ...(allocations?.stacks ?? [])];
  for (const { locations } of heaviestFirst) {
    for (const { frame } of locations) {
      if (frame.chunk !== null) {
        chunks.add(frame.chunk);
      }
    }
  }
  return chunks;
}

async function sourceSearch(tracePath: string, options: PageOptions): Promise<SourceSearch> {
  const { sourceRoot, sourceExtension = [] } = options;
  return {
    roots: await Promise.all((sourceRoot ?? [".", dirname(tracePath)]).map(realFolder)),
    extensions: [...SCRIPT_EXTENSIONS, ...sourceExtension.map((text) => text.replace(/^\.?/, "."))],
    matchesTails: sourceRoot !== undefined,
  };
}

async function realFolder(path: string): Promise<string> {
  const failure = (cause: string): CliError =>
    new CliError(`cannot look for sources in ${printable(path)}: ${cause}`);
  const real = await realpath(path).catch((error: unknown) => {
    throw failure(describeSystemError(error));
  });
  if (!(await stat(real)).isDirectory()) {
    throw failure("it is not a folder");
  }
  return real;
}
