import { fstatSync } from "node:fs";

interface Stream {
  readonly nfd: number;
  seekable: boolean;
}

type Transfer = (stream: Stream, heap: ArrayBufferView, ...rest: unknown[]) => number;

/** The parts of Emscripten's NODERAWFS that need mending. */
export interface FileSystemModule {
  readonly HEAPU8: Uint8Array;
  readonly FS: { open: (...args: unknown[]) => Stream; read: Transfer; write: Transfer };
  readonly ERRNO_CODES: Readonly<Record<string, number>>;
}

/** Ends the script when its reader has gone, as SIGPIPE ends a native program. */
export class BrokenPipe extends Error {}

const STDIN = 0;
const RETRY_AFTER_MS = 1;
const CHORE_EVERY_MS = 10;
const neverSignalled = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

let chore: (() => void) | undefined;

/** Has `work` done now and then while the script waits for a timer or a stream. */
export function doWhileWaiting(work: () => void): void {
  chore = work;
}

/**
 * Makes a read of a pipe or a terminal fail if it would wait, so that it waits in `sleep`. This is
 * needed again and again, since every child process that inherits the stream undoes it.
 */
function unblockStandardInput(): void {
  const { _handle } = process.stdin as { _handle?: { setBlocking?(isOn: boolean): void } | null };
  _handle?.setBlocking?.(false);
}

/** Blocks the thread, but lets Ctrl-C through. */
export function sleep(milliseconds: number): void {
  const end = performance.now() + milliseconds;
  for (let left = milliseconds; left > 0; left = end - performance.now()) {
    Atomics.wait(neverSignalled, 0, 0, chore ? Math.min(left, CHORE_EVERY_MS) : left);
    chore?.();
  }
}

function blocking(transfer: Transfer, module: FileSystemModule): Transfer {
  const codes = module.ERRNO_CODES;
  return (stream, heap, ...rest) => {
    for (;;) {
      try {
        return transfer(stream, heap, ...rest);
      } catch (error) {
        const { errno } = error as { errno?: number };
        if (errno === codes.EPIPE) {
          throw new BrokenPipe();
        }
        if (errno !== codes.EAGAIN && errno !== codes.EINTR) {
          throw error;
        }
        sleep(RETRY_AFTER_MS);
        heap = module.HEAPU8; // the chore may have grown the memory
      }
    }
  };
}

/** Makes pipes and terminals behave as a C program expects, whoever made them non-blocking. */
export function makeFilesBlocking(module: FileSystemModule): void {
  const { FS } = module;
  const { open, read, write } = FS;
  FS.read = blocking((stream, ...rest) => {
    if (chore !== undefined && stream.nfd === STDIN) {
      unblockStandardInput();
    }
    return read(stream, ...rest);
  }, module);
  FS.write = blocking(write, module);
  FS.open = (...args) => {
    const stream = open(...args);
    stream.seekable = fstatSync(stream.nfd).isFile();
    return stream;
  };
}
