// `samplepoint/trace` in Node.

import { readProfileFile } from "../model/file.js";
import { TraceQuery } from "./trace.js";
import type { Trace, TraceOptions } from "./types.js";

export * from "./index.js";

/** As `readTrace`, but streams a file, so its size does not matter. */
export async function readTraceFile(
  path: string | URL,
  options: TraceOptions = {},
): Promise<Trace> {
  if (ArrayBuffer.isView(path)) {
    throw new TypeError("readTraceFile takes a path; for a trace's bytes, use readTrace");
  }
  const query = new TraceQuery(options);
  return query.finish(await readProfileFile(path, query.readOptions));
}
