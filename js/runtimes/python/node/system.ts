// Gives a Pyodide this process's environment, files and standard streams.

import {
  existsSync,
  fstatSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  statSync,
  writeSync,
} from "node:fs";
import { Socket } from "node:net";
import { delimiter, join, parse, posix, relative, resolve, sep } from "node:path";
import { isatty, ReadStream } from "node:tty";
import { whenReady } from "../../shared/blocking-files.js";
import type { Pyodide } from "../cpython/interpreter.js";

type Transfer = (bytes: Uint8Array) => number;

export interface NodePyodide extends Pyodide {
  readonly _module: { _Py_FinalizeEx(): number };
  readonly FS: {
    readonly filesystems: { readonly NODEFS: unknown };
    mkdirTree(path: string): void;
    mount(type: unknown, options: { root: string }, path: string): void;
    chdir(path: string): void;
    open: (path: unknown, flags: unknown, mode?: number) => unknown;
  };
  setInterruptBuffer(buffer: Int32Array): void;
  checkInterrupt(): void;
  setStdin(stream: { read: Transfer; isatty: boolean }): void;
  setStdout(stream: { write: Transfer; isatty: boolean }): void;
  setStderr(stream: { write: Transfer; isatty: boolean }): void;
}

/** Pyodide's own, which hold its standard library and its devices. */
const OWN_FOLDERS = ["lib", "dev", "proc"];
/** The way to what those hide, and to the root itself, which cannot be replaced. */
const WHOLE_SYSTEM = "/.system";
const DEFAULT_FILE_MODE = 0o666;

function systemRoot(): string {
  return parse(process.cwd()).root;
}

/** Whether Python has this entry of the root under the same name. */
function isShared(name: string): boolean {
  const path = join(systemRoot(), name);
  return (
    name !== "" && !OWN_FOLDERS.includes(name) && existsSync(path) && statSync(path).isDirectory()
  );
}

/** The absolute path by which Python knows a file. */
export function pythonPathOf(path: string): string {
  const names = relative(systemRoot(), resolve(path)).split(sep);
  return posix.join(isShared(names[0] ?? "") ? "/" : WHOLE_SYSTEM, ...names);
}

/** The text at such a path, unless it is Pyodide's own or may have changed since it was imported. */
export function readUnchanged(pythonPath: string): Uint8Array | undefined {
  const isInWhole = pythonPath.startsWith(`${WHOLE_SYSTEM}/`);
  if (!isInWhole && !isShared(pythonPath.split("/")[1] ?? "")) {
    return undefined;
  }
  const path = join(systemRoot(), isInWhole ? pythonPath.slice(WHOLE_SYSTEM.length) : pythonPath);
  try {
    const status = statSync(path);
    return status.isFile() && status.ctimeMs < performance.timeOrigin
      ? readFileSync(path)
      : undefined;
  } catch {
    return undefined; // code may be compiled under any name
  }
}

/** Python starts in a folder of its own, and PYTHONHOME would lead away from its standard library. */
export function pythonEnvironment(): NodeJS.ProcessEnv {
  const environment = { ...process.env };
  delete environment.PYTHONHOME;
  if (environment.PYTHONPATH) {
    environment.PYTHONPATH = environment.PYTHONPATH.split(delimiter).map(pythonPathOf).join(":");
  }
  return environment;
}

/** Emscripten gives a new file the very mode that was asked for, which lets anyone write to it. */
function applyUmask({ FS }: NodePyodide): void {
  const { open } = FS;
  const allowed = ~process.umask();
  FS.open = (path, flags, mode = DEFAULT_FILE_MODE) => open(path, flags, mode & allowed);
}

export function shareFiles(pyodide: NodePyodide): void {
  const { FS } = pyodide;
  applyUmask(pyodide);
  const mount = (folder: string, path: string): void => {
    FS.mkdirTree(path);
    FS.mount(FS.filesystems.NODEFS, { root: realpathSync(folder) }, path);
  };
  for (const name of readdirSync(systemRoot()).filter(isShared)) {
    mount(join(systemRoot(), name), `/${name}`);
  }
  mount(systemRoot(), WHOLE_SYSTEM);
  FS.chdir(pythonPathOf("."));
}

/** Whoever made a pipe or a terminal may have made it non-blocking. */
function blocking(transfer: Transfer, isInterrupted: () => boolean): Transfer {
  const wouldWait = (error: unknown): boolean => {
    const isWaiting = (error as NodeJS.ErrnoException).code === "EAGAIN";
    if (isWaiting && isInterrupted()) {
      throw Object.assign(new Error("interrupted"), { code: "EINTR" });
    }
    return isWaiting;
  };
  return (bytes) => whenReady(() => transfer(bytes), wouldWait);
}

/**
 * Node makes what it opens non-blocking, until it exits. Only then can Ctrl-C end a read. Python runs
 * in a Worker, whose `process.stdin` is only a stand-in.
 */
function openStandardInput(): object {
  const status = fstatSync(0);
  if (isatty(0)) {
    return new ReadStream(0);
  }
  return status.isFIFO() || status.isSocket()
    ? new Socket({ fd: 0, readable: false, writable: false })
    : {};
}

export function shareStreams(pyodide: NodePyodide, isInterrupted: () => boolean): void {
  let input: object | undefined;
  const read = blocking((bytes) => {
    input ??= openStandardInput();
    return readSync(0, bytes);
  }, isInterrupted);
  const writingTo = (descriptor: number): { write: Transfer; isatty: boolean } => ({
    write: blocking((bytes) => writeSync(descriptor, bytes), isInterrupted),
    isatty: isatty(descriptor),
  });
  pyodide.setStdin({ read, isatty: isatty(0) });
  pyodide.setStdout(writingTo(1));
  pyodide.setStderr(writingTo(2));
}
