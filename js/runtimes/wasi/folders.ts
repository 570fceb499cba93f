import { statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";

/** Under its own name, a folder such as /tmp would hide the module's ./tmp. */
const TRACE_ROOT = "/.samplepoint";

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The folder that an argument such as `/data/in.txt` or `--out=../log` points into, if any. */
function folderNamedBy(argument: string): string[] {
  const path = argument.replace(/^[\w-]+=/, "");
  if (!isAbsolute(path) && !/^\.\.(\/|$)/.test(path)) {
    return [];
  }
  const folder = isFolder(path) ? path : dirname(path);
  // WASI's C library takes "/" and "." for the same folder.
  return isFolder(folder) && folder !== "/" ? [folder] : [];
}

/** How the module refers to the trace, whose path is absolute. */
export function traceInModule(trace: string): string {
  return join(TRACE_ROOT, trace);
}

/**
 * What a module may open, from its name for each folder to the real one: the current folder, those
 * that its arguments point into, and that of the trace.
 */
export function preopensFor(args: readonly string[], trace?: string): Record<string, string> {
  const folders = [".", ...[process.cwd(), ...args].flatMap(folderNamedBy)];
  const preopens = Object.fromEntries(folders.map((folder) => [folder, folder]));
  if (trace !== undefined) {
    preopens[dirname(traceInModule(trace))] = dirname(trace);
  }
  return preopens;
}
