// `samplepoint/trace`, for any environment. node.ts adds files.

import { TraceQuery } from "./trace.js";
import type { Trace, TraceBytes, TraceOptions } from "./types.js";

export { TraceFormatError, TraceQueryError } from "../decode/errors.js";
export type * from "./types.js";

/**
 * Reads a whole `.nettrace`, gzipped or not, or adds up a list of them. Throws a TraceFormatError if
 * none can be read, and a TraceQueryError if a filter matches nothing.
 */
export function readTrace(
  bytes: TraceBytes | Iterable<TraceBytes>,
  options: TraceOptions = {},
): Trace {
  return new TraceQuery(options).read(bytes);
}
