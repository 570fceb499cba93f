// Where an output goes, and whether it may replace what is there. A slip on the command line must
// never cost a script, and a script can have any name, so what a file holds counts too.

import * as fs from "node:fs";
import { basename, dirname, extname, isAbsolute, join, sep } from "node:path";
import { DEBUG_INFO_FORMAT } from "../../analysis/pgo/debug-info-json.js";
import { describeSystemError, UserError } from "../../base/node/errors.js";
import { beginsAsPgoProfile } from "../../runtimes/lua/pgo/format.js";
import { RUNTIMES, SCRIPT_EXTENSIONS } from "../../runtimes/table.js";

/** Room for the deepest first stack of a folded file. */
const HEAD_BYTES = 256 * 1024;
const COMPILED = RUNTIMES.flatMap(({ compiled }) => compiled ?? []);
const PROGRAM_EXTENSIONS = [...SCRIPT_EXTENSIONS, ...COMPILED.map(({ extension }) => extension)];
const PROGRAM_STARTS = ["#!", ...COMPILED.map(({ start }) => start)];
/** No script does anything without one of these. */
const CODE_OR_BINARY = /[=({["'`\0]|\b(return|while|repeat|goto|throw|import)\b/;
const GZIPPED_TRACE_NAME = /\.nettrace\.gz$/i;
const DESCRIPTOR_PATH = new RegExp(`^/(?:dev|proc/${process.pid}(?:/task/\\d+)?)/fd/(\\d+)$`);

export interface OutputKind {
  readonly noun: string;
  /** Whether a file that begins with this text is of the kind. */
  readonly begins: (head: string) => boolean;
  /** A file with such a name is replaced even if it is damaged, or another tool's. No app has one. */
  readonly extensions: readonly string[];
  /** Not even a text that cannot be a script. */
  readonly replacesNoOther?: boolean;
  /** Of a new file, before the umask. */
  readonly mode?: number;
}

const EXPORT_STARTS = [
  /^<!doctype html>[^]*<title>samplepoint<\/title>/,
  /^\{"(\$schema":"https:\/\/www\.speedscope|nodes":|meta":\{"importedFrom":"samplepoint")/,
  /^\p{Cc}\ufffd\p{Cc}/u, // gzip, as pprof has it
];

/** Every line ends with a weight. The last may have been cut short. */
function isFolded(head: string): boolean {
  const lines = head.split(/\r?\n/).slice(0, -1);
  return (
    /:\d+\)|\S!\S|^\[/m.test(head) &&
    lines.length > 0 &&
    lines.every((line) => /[^=] \d+$/.test(line))
  );
}

export const TRACE: OutputKind = {
  noun: "a trace",
  begins: (head) => head.startsWith("Nettrace\x14\0"),
  extensions: [".nettrace"],
};

export const EXPORT: OutputKind = {
  noun: "a converted trace",
  begins: (head) => isFolded(head) || EXPORT_STARTS.some((start) => start.test(head)),
  extensions: [".cpuprofile", ".folded", ".pprof"],
};

export const DEBUG_INFO: OutputKind = {
  noun: "debug info",
  begins: (head) => head.includes(`"format":"${DEBUG_INFO_FORMAT}"`) && head.startsWith("{"),
  extensions: [],
};

export const HEAP_SNAPSHOT: OutputKind = {
  noun: "a heap snapshot",
  begins: (head) => head.startsWith('{"snapshot":{"meta":'),
  extensions: [".heapsnapshot"],
};

export const PGO_PROFILE: OutputKind = {
  noun: "a profile",
  begins: beginsAsPgoProfile,
  extensions: [],
  replacesNoOther: true,
};

export const FLOW_GRAPH: OutputKind = {
  noun: "a graph",
  begins: (head) => head.startsWith("digraph"),
  extensions: [".dot"],
};

export const PERF_DATA: OutputKind = {
  noun: "perf's data",
  begins: (head) => head.startsWith("PERFILE"),
  extensions: [".data"],
  mode: 0o600, // as perf makes it, since it holds pieces of the stack
};

/** The command's other files, each with what it is to the command. */
export type OtherFiles = readonly (readonly [path: string | undefined, role: string])[];

export type Destination =
  /** One that this process has open, as /dev/stdout is. Whoever opened it chose what it replaces. */
  | { readonly type: "descriptor"; readonly descriptor: number }
  /** A device or a FIFO. */
  | { readonly type: "stream" }
  | { readonly type: "file"; readonly realPath: string; readonly older: fs.Stats | undefined };

export function cannotWrite(path: string, cause: unknown): UserError {
  return new UserError(`cannot write ${path}: ${describeSystemError(cause)}`);
}

/** Throws a UserError unless an output of this kind may go to `path`. Changes nothing. */
export function checkOutput(path: string, kind: OutputKind, others: OtherFiles = []): Destination {
  try {
    const destination = destinationOf(path);
    if (destination.type === "file") {
      const { realPath, older } = destination;
      const [, role] = others.find(([other]) => other && isSameFile(realPath, other)) ?? [];
      if (role !== undefined) {
        throw new Error(`it is ${role}`);
      }
      // Renaming would get past a file's own permissions.
      fs.accessSync(older ? realPath : dirname(realPath), fs.constants.W_OK);
      if (older) {
        checkReplaceable([path, realPath], older, kind);
      }
    }
    return destination;
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

function destinationOf(path: string): Destination {
  const older = fs.statSync(path, { throwIfNoEntry: false }); // which also finds a loop of links
  if (older?.isDirectory() || path === "" || path.endsWith("/") || path.endsWith(sep)) {
    throw new Error(path === "" ? "the name is empty" : "it is a directory");
  }
  const realPath = followLinks(path);
  const descriptor = DESCRIPTOR_PATH.exec(realPath)?.[1];
  if (descriptor !== undefined) {
    return { type: "descriptor", descriptor: Number(descriptor) };
  }
  return older?.isFile() === false ? { type: "stream" } : { type: "file", realPath, older };
}

/** As realpath, but the file need not exist, and a descriptor is not followed to its file. */
function followLinks(path: string): string {
  const folder = fs.realpathSync.native(dirname(path));
  const place = join(folder, basename(path));
  const isLink = fs.lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || DESCRIPTOR_PATH.test(place)) {
    return place;
  }
  const target = fs.readlinkSync(place);
  // Not resolved as text, which would misread a ".." that follows another link.
  return followLinks(isAbsolute(target) ? target : folder + sep + target);
}

/** By identity where the file exists, so that hard links and other letter cases are caught too. */
function isSameFile(realPath: string, other: string): boolean {
  try {
    const [a, b] = [realPath, other].map((path) =>
      fs.statSync(path, { bigint: true, throwIfNoEntry: false }),
    );
    return a && b ? a.dev === b.dev && a.ino === b.ino : realPath === followLinks(other);
  } catch {
    return false; // Whatever is wrong with the other file is reported when that is used.
  }
}

function checkReplaceable(
  [path, realPath]: readonly [string, string],
  older: fs.Stats,
  kind: OutputKind,
): void {
  const head = readHead(realPath);
  const extensionOf = (name: string): string => extname(name).toLowerCase();
  // First, since a script may well begin as one of our files does.
  if (
    [path, realPath].some((name) => PROGRAM_EXTENSIONS.includes(extensionOf(name))) ||
    PROGRAM_STARTS.some((start) => head.startsWith(start))
  ) {
    throw new Error("it is a script or a module");
  }
  // It begins as a pprof file does.
  if (kind !== TRACE && [path, realPath].some((name) => GZIPPED_TRACE_NAME.test(name))) {
    throw new Error("it is a trace");
  }
  if (kind.begins(head)) {
    return;
  }
  // A file that has a second name may be anything under that one.
  const isNamedAsKind = kind.extensions.includes(extensionOf(realPath)) && older.nlink === 1;
  const isPrecious = kind.replacesNoOther ? head !== "" : CODE_OR_BINARY.test(head);
  if (isPrecious && !isNamedAsKind) {
    throw new Error(`it exists and is not ${kind.noun}; remove it, or choose another name`);
  }
}

function readHead(path: string): string {
  const file = fs.openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(HEAD_BYTES);
    return buffer.toString("utf8", 0, fs.readSync(file, buffer));
  } finally {
    fs.closeSync(file);
  }
}
