import type { EmscriptenModule } from "./emscripten.js";
import { allocateString } from "./memory.js";

/** The column is 0 unless it takes that to tell the function from another. */
export type FrameDescription = [
  kind: number,
  name: number,
  nameSize: number,
  chunk: number,
  chunkSize: number,
  line: number,
  column: number,
];

/** What src/hosts/emscripten adds to a SAMPLEPOINT_PERF module. */
export interface ProfilerModule {
  _sp_js_start(
    key: number,
    intervalMs: number,
    callspec: number,
    commandLine: number,
    onlyProvider: number,
    allocationInterval: number,
    counterIntervalMs: number,
    segmentMs: number,
    segmentBytes: number,
    flushIntervalMs: number,
    exceptProvider: number,
  ): number;
  _sp_js_start_error(): number;
  _sp_js_listen(session: number, key: number): number;
  _sp_js_flush(session: number): void;
  _sp_js_end_segment(session: number): void;
  /** Modules of earlier releases lack these two. */
  _sp_js_prepare_end?(session: number): void;
  _sp_js_write_census?(session: number): void;
  /** And these. */
  _sp_js_begin_rotation?(session: number, longestMs: number, largestBytes: number): void;
  _sp_js_rotate?(session: number): void;
  _sp_js_stop(session: number, isInOwnSink: boolean): void;
  _sp_js_release(session: number): void;
  _sp_js_lost_events(session: number): number;
  _sp_js_sample_count(session: number): number;
  _sp_js_interrupt(): void;
  _sp_js_label(key: number, value: number): void;
  _sp_js_pin(labels: number, count: number): number;
  _sp_js_unpin(outer: number): void;
  _sp_js_mark(name: number): void;
  _sp_js_counter(name: number, value: number): void;
  _sp_js_malloc(size: number): number;
  _sp_js_free(pointer: number): void;
  samplepointHeap(): Uint8Array;
  samplepointSink?: (key: number, pointer: number, size: number, offset: number) => boolean;
  samplepointSegmentEnds?: (key: number, timeMs: number) => void;
  samplepointTraceIsDue?: (key: number, nowMs: number) => void;
  samplepointSampledFrame?: (key: number, id: number, ...description: FrameDescription) => void;
  samplepointSampled?: (key: number, startMs: number, endMs: number) => void;
}

export function hasProfiler<Module extends object>(
  module: Module,
): module is Module & ProfilerModule {
  return "_sp_js_start" in module;
}

/** The module's memory, whatever its author chose to export. */
export function memoryOf(module: ProfilerModule): EmscriptenModule {
  return {
    get HEAPU8() {
      return module.samplepointHeap();
    },
    _malloc: (size) => module._sp_js_malloc(size) >>> 0,
    _free: (pointer) => module._sp_js_free(pointer),
  };
}

/** Lends `use` a way to pass texts to C. `undefined` becomes a null pointer. */
export function withCStrings<Result>(
  module: ProfilerModule,
  use: (toC: (text: string | undefined) => number) => Result,
): Result {
  const memory = memoryOf(module);
  const pointers: number[] = [];
  const result = use((text) => {
    const pointer = text === undefined ? 0 : allocateString(memory, text);
    pointers.push(pointer);
    return pointer;
  });
  // Not after an exception, which may have been a trap inside the allocator.
  pointers.forEach((pointer) => memory._free(pointer));
  return result;
}
