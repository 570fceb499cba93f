// `samplepoint/pyroscope`, for any environment. node.ts adds files and the environment.

import { type PushOptions, type PushResult, pushTrace } from "./pusher.js";

export { TraceFormatError } from "../../trace/decode/errors.js";
export { PyroscopeError } from "./post.js";
export type { PushOptions, PushResult };

/**
 * Sends a whole `.nettrace`, gzipped or not, to Pyroscope. Rejects with a TraceFormatError if the
 * bytes are not one, and with a PyroscopeError if the server does not take it.
 */
export function pushToPyroscope(
  bytes: Uint8Array | ArrayBuffer,
  options: PushOptions,
): Promise<PushResult> {
  return pushTrace(bytes, options);
}
