export {
  requireAllocations,
  summarizeAllocations,
  type AllocationSummary,
  type Bytes,
  type TypeSummary,
} from "./allocation-summary.js";
export { CompilationLog } from "./compilation-log.js";
export { TraceFormatError, TraceQueryError } from "./errors.js";
export { EventReader, type RawEvent } from "./event-reader.js";
export { readEvents, type TraceEvent } from "./events.js";
export { readProfileFile } from "./file.js";
export { describeFilter } from "./filter.js";
export { recordingWarnings } from "./health.js";
export {
  summarizeJit,
  type CompiledRow,
  type FailedGuardRow,
  type GivenUpRow,
  type InlinedRow,
  type JitRow,
  type JitSummary,
} from "./jit-summary.js";
export {
  JITERPRETER_PROVIDER,
  type CodeSite,
  type CompiledFunction,
} from "./jiterpreter-events.js";
export type * from "./profile.js";
export { ProfileReader, readProfile, type ReadOptions } from "./profile-reader.js";
export { hashSource } from "./source-hash.js";
export {
  summarizeFunctions,
  summarizeLines,
  type FunctionSummary,
  type LineSummary,
  type TierTimes,
  type Times,
} from "./summaries.js";
export { printable } from "./text.js";
