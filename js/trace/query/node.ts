// `samplepoint/trace` in Node.

import { mapFilesOf, pathOf, scriptFinder, scriptFinderFor } from "../maps/node.js";
import { readProfileFile } from "../model/file.js";
import { findTraceFiles } from "../model/paths.js";
import type { ReadOptions } from "../model/profile-reader.js";
import type { Profile } from "../model/profile.js";
import { addUpFiles } from "../sum/node.js";
import { TraceQuery } from "./trace.js";
import type { Trace, TraceBytes, TraceOptions } from "./types.js";

export * from "./index.js";

/**
 * Reads a whole `.nettrace`, gzipped or not, or adds up a list of them. Throws a TraceFormatError if
 * none can be read or a source map is broken, and a TraceQueryError if a filter matches nothing.
 */
export function readTrace(
  bytes: TraceBytes | Iterable<TraceBytes>,
  options: TraceOptions = {},
): Trace {
  return new TraceQuery(options, mapFilesOf(scriptFinder(["."]))).read(bytes);
}

/** As `readTrace`, but streams files, so their size does not matter. A folder stands for its traces. */
export async function readTraceFile(
  paths: string | URL | readonly (string | URL)[],
  options: TraceOptions = {},
): Promise<Trace> {
  const list = [paths].flat();
  if (list.some((path) => ArrayBuffer.isView(path))) {
    throw new TypeError("readTraceFile takes a path; for a trace's bytes, use readTrace");
  }
  const files = findTraceFiles(list.map(pathOf));
  const first = files[0] as string;
  const query = new TraceQuery(options, mapFilesOf(scriptFinderFor(first)));
  const read = async (file: string, readOptions: ReadOptions): Promise<Profile> =>
    query.settle(await readProfileFile(file, readOptions));
  const onUnreadable = (): void => query.forgetTrace();
  return query.finish(
    files.length === 1
      ? await read(first, query.readOptions)
      : await addUpFiles(files, { ...query.readOptions, read, onUnreadable }),
  );
}
