// Finds the scripts that a trace names. The trace may be a stranger's and the page may be passed
// on, so a name alone must never be enough to get a file into it.

import { readFile, realpath, stat } from "node:fs/promises";
import { extname, isAbsolute, join, relative, resolve, sep } from "node:path";

export const SCRIPT_EXTENSIONS = [".lua", ".js", ".mjs", ".cjs"];
const MAX_FILE_BYTES = 2 * 1024 * 1024;
const MAX_TOTAL_BYTES = 16 * 1024 * 1024;
const MAX_TAIL_NAMES = 16;

export interface SourceSearch {
  /** Real paths. Only files below them are read. */
  readonly roots: readonly string[];
  readonly extensions: readonly string[];
  /** Whether `/build/src/a.lua` may also be `src/a.lua` or `a.lua` below a root. */
  readonly matchesTails: boolean;
}

/** The texts of the chunks that could be found. When room runs out, the first have priority. */
export async function findSources(
  chunks: Iterable<string>,
  search: SourceSearch,
): Promise<Map<string, string>> {
  const sources = new Map<string, string>();
  let room = MAX_TOTAL_BYTES;
  for (const chunk of chunks) {
    const bytes = await readFirstAllowed(chunk, search);
    if (bytes !== undefined && bytes.length <= room) {
      sources.set(chunk, new TextDecoder().decode(bytes));
      room -= bytes.length;
    }
  }
  return sources;
}

async function readFirstAllowed(chunk: string, search: SourceSearch): Promise<Buffer | undefined> {
  for (const name of search.matchesTails ? [chunk, ...tailsOf(chunk)] : [chunk]) {
    for (const root of search.roots) {
      const bytes = await readIfAllowed(resolve(root, name), search).catch(() => undefined);
      if (bytes !== undefined) {
        return bytes;
      }
    }
  }
  return undefined;
}

/** The longest first. */
function tailsOf(chunk: string): string[] {
  const names = chunk.split(/[/\\]/).slice(-MAX_TAIL_NAMES);
  return names.map((_, first) => join(...names.slice(first)));
}

async function readIfAllowed(path: string, search: SourceSearch): Promise<Buffer | undefined> {
  // On Windows, merely looking at \\host\share would call that host.
  if (path.startsWith("\\\\") && !search.roots.some((root) => isVisibleBelow(root, path))) {
    return undefined;
  }
  const real = await realpath(path);
  const isAllowed =
    search.extensions.includes(extname(real)) &&
    search.roots.some((root) => isVisibleBelow(root, real));
  if (!isAllowed) {
    return undefined;
  }
  const status = await stat(real);
  return status.isFile() && status.size <= MAX_FILE_BYTES ? readFile(real) : undefined;
}

/** A leading dot marks both the way out of the root and the hidden files in it. */
function isVisibleBelow(root: string, path: string): boolean {
  const way = relative(root, path);
  return !isAbsolute(way) && way.split(sep).every((name) => !name.startsWith("."));
}
