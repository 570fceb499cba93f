import type { EmscriptenModule } from "../host/emscripten.js";

/** What src/js/profiler.c adds to a SAMPLEPOINT_PERF module. */
export interface ProfilerModule extends EmscriptenModule {
  _sp_js_start(
    key: number,
    intervalMs: number,
    callspec: number,
    commandLine: number,
    onlyProvider: number,
  ): number;
  _sp_js_start_error(): number;
  _sp_js_flush(session: number): void;
  _sp_js_stop(session: number): void;
  _sp_js_release(session: number): void;
  _sp_js_lost_events(session: number): number;
  _sp_js_sample_count(session: number): number;
  _sp_js_interrupt(): void;
  samplepointSink?: (key: number, pointer: number, size: number, offset: number) => boolean;
}

export function hasProfiler(module: EmscriptenModule): module is ProfilerModule {
  return "_sp_js_start" in module;
}
