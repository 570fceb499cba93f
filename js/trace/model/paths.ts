// Which traces the paths on a command line stand for.

import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { isSystemError } from "../../base/node/errors.js";
import { listSome } from "../../base/text.js";
import { TraceQueryError } from "../decode/errors.js";

const TRACE_NAME = /\.nettrace(\.gz)?$/i;

/**
 * A folder stands for the `.nettrace` and `.nettrace.gz` files in it at any depth, in the order of
 * their names, less hidden ones and those that are listed already. Any other path stands for itself,
 * and so does a folder that cannot be read: whoever reads it finds what is wrong.
 * Throws a TraceQueryError if that leaves nothing.
 */
export function findTraceFiles(paths: readonly string[]): string[] {
  const files: string[] = [];
  const listed = new Set(paths.filter((path) => !isFolder(path)).map(realPathOf));

  const addOnce = (path: string, add: (path: string) => unknown): void => {
    const realPath = realPathOf(path);
    if (!listed.has(realPath)) {
      listed.add(realPath);
      add(path);
    }
  };
  const addFolder = (folder: string): void => {
    const entries = unlessRefused(() => readdirSync(folder, { withFileTypes: true }));
    if (entries === undefined) {
      files.push(folder);
      return;
    }
    const visible = entries.filter(({ name }) => !name.startsWith("."));
    const byName = new Intl.Collator("en", { numeric: true }).compare;
    for (const entry of visible.sort((a, b) => byName(a.name, b.name))) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(path))) {
        addOnce(path, addFolder);
      } else if (TRACE_NAME.test(entry.name)) {
        addOnce(path, (file) => files.push(file));
      }
    }
  };

  for (const path of paths) {
    if (isFolder(path)) {
      addOnce(path, addFolder);
    } else {
      files.push(path);
    }
  }
  if (files.length === 0) {
    const where = paths.length === 0 ? "an empty list" : listSome(paths);
    throw new TraceQueryError(`there is no .nettrace or .nettrace.gz file in ${where}`);
  }
  return files;
}

function isFolder(path: string): boolean {
  return unlessRefused(() => statSync(path).isDirectory()) ?? false;
}

function realPathOf(path: string): string {
  return unlessRefused(() => realpathSync.native(path)) ?? path;
}

function unlessRefused<Result>(systemCall: () => Result): Result | undefined {
  try {
    return systemCall();
  } catch (error) {
    if (isSystemError(error)) {
      return undefined;
    }
    throw error;
  }
}
