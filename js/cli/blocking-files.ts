import { fstatSync } from "node:fs";

interface Stream {
  readonly nfd: number;
  seekable: boolean;
}

type Transfer = (stream: Stream, ...rest: unknown[]) => number;

/** The parts of Emscripten's NODERAWFS that need mending. */
export interface FileSystemModule {
  readonly FS: { open: (...args: unknown[]) => Stream; read: Transfer; write: Transfer };
  readonly ERRNO_CODES: Readonly<Record<string, number>>;
}

/** Ends the script when its reader has gone, as SIGPIPE ends a native program. */
export class BrokenPipe extends Error {}

const RETRY_AFTER_MS = 1;
const neverSignalled = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

/** Blocks the thread, but lets Ctrl-C through. */
export function sleep(milliseconds: number): void {
  Atomics.wait(neverSignalled, 0, 0, milliseconds);
}

function blocking(transfer: Transfer, codes: FileSystemModule["ERRNO_CODES"]): Transfer {
  return (...args) => {
    for (;;) {
      try {
        return transfer(...args);
      } catch (error) {
        const { errno } = error as { errno?: number };
        if (errno === codes.EPIPE) {
          throw new BrokenPipe();
        }
        if (errno !== codes.EAGAIN && errno !== codes.EINTR) {
          throw error;
        }
        sleep(RETRY_AFTER_MS);
      }
    }
  };
}

/** Makes pipes and terminals behave as a C program expects, whoever made them non-blocking. */
export function makeFilesBlocking({ FS, ERRNO_CODES }: FileSystemModule): void {
  const { open, read, write } = FS;
  FS.read = blocking(read, ERRNO_CODES);
  FS.write = blocking(write, ERRNO_CODES);
  FS.open = (...args) => {
    const stream = open(...args);
    stream.seekable = fstatSync(stream.nfd).isFile();
    return stream;
  };
}
