// pprof's files, compressed as its tools expect.

import { gzipSync } from "node:zlib";
import type { Allocations, Profile } from "../../trace/model/profile.js";
import {
  byteSamples,
  encodePprof,
  type PprofSamples,
  startOf,
  timeSamples,
} from "./pprof-message.js";

export function pprofTime(profile: Profile): Uint8Array[] {
  return fileOf(timeSamples(profile), profile);
}

export function pprofAllocations(allocations: Allocations, profile: Profile): Uint8Array[] {
  return fileOf(byteSamples(allocations, "alloc"), profile);
}

function fileOf(samples: PprofSamples, profile: Profile): Uint8Array[] {
  const span = { startedAt: startOf(profile), durationMs: profile.durationMs };
  return [gzipSync(encodePprof(samples, span))];
}
