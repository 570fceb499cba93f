export {
  requireAllocations,
  requireLive,
  type SpanOfBytes,
  summarizeAllocations,
  summarizeOverTime,
  type Bytes,
  type TypeSummary,
} from "./query/allocation-summary.js";
export { CompilationLog } from "./model/compilation-log.js";
export { TraceFormatError, TraceQueryError } from "./decode/errors.js";
export { EventReader } from "./decode/event-reader.js";
export { readEvents } from "./decode/events.js";
export { readProfileFile } from "./model/file.js";
export { findTraceFiles } from "./model/paths.js";
export { describeFilter } from "./model/filter.js";
export { describeUnreadable, traceWarnings } from "./query/health.js";
export {
  summarizeJit,
  type CompiledRow,
  type FailedGuardRow,
  type GivenUpRow,
  type InlinedRow,
  type JitRow,
  type JitSummary,
} from "./query/jit-summary.js";
export { JitTally } from "./query/jit-tally.js";
export { addUpFiles } from "./sum/node.js";
export { JITERPRETER_PROVIDER } from "../base/options.js";
export type { CompiledFunction } from "./decode/jiterpreter-events.js";
export type * from "./model/profile.js";
export { ProfileReader, readProfile, type ReadOptions } from "./model/profile-reader.js";
export { hashSource } from "./model/source-hash.js";
export {
  summarizeFunctions,
  summarizeLines,
  type FunctionSummary,
  type LineSummary,
  type TierTimes,
  type Times,
} from "./query/summaries.js";
