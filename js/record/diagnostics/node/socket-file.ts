import { randomInt } from "node:crypto";
import { once } from "node:events";
import { chmodSync, linkSync, lstatSync, mkdtempSync, rmSync } from "node:fs";
import { connect, type Server } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { MAX_CONNECTIONS } from "../transport.js";
import { removeAfterDeath } from "./janitor.js";

/** Node would cut a longer one short in silence. */
const MAX_PATH_BYTES = { linux: 107, win32: 256 }[process.platform as string] ?? 103;
const OWNER_ONLY = 0o600;

/** On Windows a socket is a named pipe: no file, and gone with its process. */
export const USES_PIPES = process.platform === "win32";
const PIPES = "\\\\.\\pipe\\";
const PIPE_PREFIX = /^[\\/]{2}[.?][\\/]pipe[\\/]/i;

/** What Node calls the socket that a user has named. Like .NET's tools, it takes a pipe's bare name. */
export function socketAddress(path: string): string {
  return USES_PIPES ? PIPES + path.replace(PIPE_PREFIX, "") : resolve(path);
}

export function processPipe(pid: number): string {
  return `${PIPES}dotnet-diagnostic-${String(pid)}`;
}

/** A new path of the kind that .NET's tools look for, given this process's id. */
export function processSocketPath(): string {
  if (USES_PIPES) {
    return processPipe(process.pid);
  }
  const key = randomInt(2 ** 31);
  return join(tmpdir(), `dotnet-diagnostic-${String(process.pid)}-${String(key)}-socket`);
}

export function checkSocketPath(path: string): void {
  if (path.includes("\0")) {
    throw new Error("a socket's path cannot hold a zero byte");
  }
  if (Buffer.byteLength(path) > MAX_PATH_BYTES) {
    throw new Error(`a socket's path is too long at over ${String(MAX_PATH_BYTES)} bytes`);
  }
}

/** Whether it is a socket on which nothing listens any more. */
async function isStale(path: string): Promise<boolean> {
  if (lstatSync(path, { throwIfNoEntry: false })?.isSocket() !== true) {
    return false;
  }
  const probe = connect(path);
  try {
    await once(probe, "connect");
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ECONNREFUSED";
  } finally {
    probe.destroy();
  }
}

/** The socket is born in a private folder, so it is never open to others, whatever the umask. */
async function bindPrivately(server: Server, path: string): Promise<void> {
  if (await isStale(path)) {
    rmSync(path, { force: true });
  }
  const folder = mkdtempSync(`${dirname(path)}/.`); // join would drop the dot
  try {
    const hidden = join(folder, "s");
    checkSocketPath(hidden);
    await once(server.listen(hidden), "listening");
    chmodSync(hidden, OWNER_ONLY);
    linkSync(hidden, path); // which, unlike renaming, replaces nothing
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Someone may have removed ours, and put a file or a socket of their own in its place. */
function removeIfOurs(path: string, inode: bigint): void {
  try {
    if (lstatSync(path, { bigint: true }).ino === inode) {
      rmSync(path);
    }
  } catch {
    // It has gone, or is out of our reach.
  }
}

function describe(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return (errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1]) ?? message;
}

/** Listens on a socket that is its owner's alone. Returns how to remove it before the exit does. */
export async function listenPrivately(server: Server, givenPath: string): Promise<() => void> {
  const path = socketAddress(givenPath);
  server.maxConnections = MAX_CONNECTIONS;
  try {
    checkSocketPath(path);
    await (USES_PIPES ? once(server.listen(path), "listening") : bindPrivately(server, path));
  } catch (cause) {
    server.close();
    throw new Error(`cannot listen on ${givenPath}: ${describe(cause)}`, { cause });
  }
  server.on("error", () => undefined); // such as having no descriptor for one more tool
  if (USES_PIPES) {
    return () => undefined;
  }
  const { ino } = lstatSync(path, { bigint: true });
  const dismissJanitor = removeAfterDeath(path);
  return () => {
    removeIfOurs(path, ino);
    dismissJanitor();
  };
}
