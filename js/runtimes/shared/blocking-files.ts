import { existsSync, fstatSync, readFileSync } from "node:fs";
import { isatty } from "node:tty";

interface Stream {
  readonly nfd: number;
  /** Whether transfers go to `position`. If not, the system keeps the place. */
  seekable: boolean;
  position: number;
  flags: number;
}

type Transfer = (stream: Stream, heap: ArrayBufferView, ...rest: unknown[]) => number;

/** The parts of Emscripten's NODERAWFS that need mending. */
export interface FileSystemModule {
  readonly HEAPU8: Uint8Array;
  readonly FS: {
    open: (...args: unknown[]) => Stream;
    read: Transfer;
    write: Transfer;
    llseek: (stream: Stream, offset: number, whence: number) => number;
    readonly ErrnoError: new (code: number | undefined) => Error;
  };
  readonly ERRNO_CODES: Readonly<Record<string, number>>;
}

/** Ends the script when its reader has gone, as SIGPIPE ends a native program. */
export class BrokenPipe extends Error {}

const STDIN = 0;
const O_APPEND = 0o2000;
const FIRST_RETRY_MS = 0.02;
const LONGEST_RETRY_MS = 2;
const CHORE_EVERY_MS = 10;
const neverSignalled = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

let chore: (() => void) | undefined;

/** Has `work` done now and then while the script waits for a timer or a stream. */
export function doWhileWaiting(work: () => void): void {
  chore = work;
}

/** For a script that waits in the event loop. */
export function doChore(): void {
  chore?.();
}

/**
 * Makes a read of a pipe or a terminal fail if it would wait, so that it waits in `sleep`, where
 * Ctrl-C cannot miss it. This is needed again and again, since every child process that inherits the
 * stream undoes it. Output is left alone, or other programs that write to the same pipe would fail.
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
    doChore();
  }
}

/** Repeats a transfer for as long as it fails only because it would have to wait. */
export function whenReady(transfer: () => number, wouldWait: (error: unknown) => boolean): number {
  for (let retryMs = FIRST_RETRY_MS; ; retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS)) {
    try {
      return transfer();
    } catch (error) {
      if (!wouldWait(error)) {
        throw error;
      }
      sleep(retryMs);
    }
  }
}

function blocking(transfer: Transfer, module: FileSystemModule): Transfer {
  const codes = module.ERRNO_CODES;
  const wouldWait = (error: unknown): boolean => {
    const { errno } = error as { errno?: number };
    if (errno === codes.EPIPE) {
      throw new BrokenPipe();
    }
    return errno === codes.EAGAIN || errno === codes.EINTR;
  };
  // While it waits, the chore may grow the memory, which may empty the old view.
  return (stream, heap, ...rest) =>
    whenReady(
      () => transfer(stream, heap.byteLength > 0 ? heap : module.HEAPU8, ...rest),
      wouldWait,
    );
}

/** A file that the shell opened may not be at its start. Node cannot ask, but Linux tells. */
function systemPosition({ nfd, position }: Stream): number {
  const path = `/proc/self/fdinfo/${nfd}`;
  return existsSync(path) ? Number(/\d+/.exec(readFileSync(path, "latin1"))?.[0]) : position;
}

/** Emscripten reports success for a seek in a pipe or a standard stream, and does nothing. */
function mendSeeking({ FS, ERRNO_CODES }: FileSystemModule): void {
  const { llseek } = FS;
  FS.llseek = (stream, offset, whence) => {
    if (stream.seekable) {
      return llseek(stream, offset, whence);
    }
    const status = fstatSync(stream.nfd);
    if (status.isFIFO() || status.isSocket() || isatty(stream.nfd)) {
      throw new FS.ErrnoError(ERRNO_CODES.ESPIPE);
    }
    const before = (stream.position = systemPosition(stream));
    const after = llseek(stream, offset, whence);
    // Until it moves, it shares its place with whatever else was redirected to the file.
    stream.seekable = status.isFile() && after !== before;
    return after;
  };
}

/** Makes pipes and terminals behave as a C program expects, whoever made them non-blocking. */
export function makeFilesBlocking(module: FileSystemModule): void {
  const { FS } = module;
  const { open, read, write } = FS;
  FS.read = blocking((stream, ...rest) => {
    if (stream.nfd === STDIN) {
      unblockStandardInput();
    }
    return read(stream, ...rest);
  }, module);
  FS.write = blocking((stream, ...rest) => {
    if (!stream.seekable) {
      stream.flags &= ~O_APPEND; // or the write would begin with a seek
    }
    return write(stream, ...rest);
  }, module);
  FS.open = (...args) => {
    const stream = open(...args);
    stream.seekable = fstatSync(stream.nfd).isFile();
    return stream;
  };
  mendSeeking(module);
}
