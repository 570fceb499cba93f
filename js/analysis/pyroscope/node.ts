// `samplepoint/pyroscope` in Node.

import { mapFilesOf, scriptFinder } from "../../trace/maps/node.js";
import { type PushOptions, type PushResult, pushTrace } from "./pusher.js";

export * from "./index.js";

/**
 * Sends a whole `.nettrace`, gzipped or not, to Pyroscope. Rejects with a TraceFormatError if the
 * bytes are not one, and with a PyroscopeError if the server does not take it. Credentials may also
 * come from the environment.
 */
export function pushToPyroscope(
  bytes: Uint8Array | ArrayBuffer,
  options: PushOptions,
): Promise<PushResult> {
  return pushTrace(bytes, options, process.env, mapFilesOf(scriptFinder(["."])));
}
