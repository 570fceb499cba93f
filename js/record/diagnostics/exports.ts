import type { ProfilerModule } from "../module/exports.js";

/** What src/hosts/emscripten/profiler.js calls; see src/core/diagnostics/server.h. None of it may throw. */
export interface ServerImports {
  poll(): void;
  send(connection: number, pointer: number, size: number, mayRefuse: boolean): boolean;
  close(connection: number): void;
  resume(connection: number): void;
}

/** What src/hosts/emscripten/diagnostics.c adds to every module that has the profiler. */
export interface DiagnosticsModule extends ProfilerModule {
  _sp_js_set_polling(isWanted: boolean): void;
  _sp_js_connect(pid: number, cookie: number, commandLine: number): number;
  _sp_js_receive(connection: number, bytes: number, size: number): void;
  _sp_js_flush_connection(connection: number): void;
  _sp_js_disconnect(connection: number): void;
  samplepointServer?: ServerImports;
}
