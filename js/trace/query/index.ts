// `samplepoint/trace`, for any environment. node.ts adds files.

import { readProfile } from "../model/profile-reader.js";
import { TraceQuery } from "./trace.js";
import type { Trace, TraceOptions } from "./types.js";

export { TraceFormatError, TraceQueryError } from "../decode/errors.js";
export type * from "./types.js";

/**
 * Reads a whole `.nettrace`. Throws a TraceFormatError if the bytes are not one, and a
 * TraceQueryError if a filter matches nothing.
 */
export function readTrace(bytes: Uint8Array | ArrayBuffer, options: TraceOptions = {}): Trace {
  const query = new TraceQuery(options);
  return query.finish(readProfile(asBytes(bytes), query.readOptions));
}

function asBytes(input: Uint8Array | ArrayBuffer): Uint8Array {
  if (ArrayBuffer.isView(input)) {
    return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  }
  // Not `instanceof`, which fails for a buffer from a frame or from a test runner's sandbox.
  if (typeof input?.byteLength !== "number") {
    throw new TypeError("readTrace takes a trace's bytes; for a path, use readTraceFile");
  }
  return new Uint8Array(input);
}
