import type { WASI } from "node:wasi";
import { BrokenPipe, sleep } from "../shared/blocking-files.js";

export const WASI_PREVIEW_1 = "wasi_snapshot_preview1";

const Errno = { none: 0, again: 6, interrupted: 27, brokenPipe: 64 } as const;
const RETRY_AFTER_MS = 1;
const TRANSFERS = ["fd_read", "fd_write"];

type SystemCall = (...args: unknown[]) => number;

/** Makes pipes and terminals behave as a C program expects, whoever made them non-blocking. */
function blocking(transfer: SystemCall): SystemCall {
  return (...args) => {
    for (;;) {
      const errno = transfer(...args);
      if (errno === Errno.brokenPipe) {
        throw new BrokenPipe();
      }
      if (errno !== Errno.again && errno !== Errno.interrupted) {
        return errno;
      }
      sleep(RETRY_AFTER_MS);
    }
  };
}

/**
 * Node crashes if it collects garbage in a call that comes straight from wasm, as it may once the
 * module's memory is large. The clock allocates nothing, so it alone keeps that quicker way.
 */
function mend(name: string, call: SystemCall): SystemCall {
  if (name === "clock_time_get") {
    return call;
  }
  return TRANSFERS.includes(name) ? blocking(call) : (...args) => call(...args);
}

/** `onTraceBegun` is called after the first `pwrite` that succeeds, which is the trace's header. */
export function importsOf(wasi: WASI, onTraceBegun?: () => void): WebAssembly.Imports {
  const calls = Object.entries(wasi.wasiImport as Record<string, SystemCall>);
  const mended = Object.fromEntries(calls.map(([name, call]) => [name, mend(name, call)]));
  const pwrite = mended.fd_pwrite as SystemCall;
  mended.fd_pwrite = (...args) => {
    const errno = pwrite(...args);
    if (errno === Errno.none) {
      onTraceBegun?.();
      onTraceBegun = undefined;
    }
    return errno;
  };
  return { [WASI_PREVIEW_1]: mended };
}
