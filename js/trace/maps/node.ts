// Maps in files: those that the user gives, and those that scripts link to. Nothing is fetched.

import { readFileSync, statSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import { unescape } from "node:querystring";
import { fileURLToPath } from "node:url";
import { getOrInsert } from "../../base/maps.js";
import { describeSystemError, isSystemError } from "../../base/node/errors.js";
import { readAtMost } from "../../base/node/whole-files.js";
import { printable } from "../../base/text.js";
import { TraceFormatError } from "../decode/errors.js";
import { hashSource } from "../model/source-hash.js";
import {
  decodeAddress,
  type FoundScript,
  type GivenMap,
  type MapFiles,
  type ScriptFinder,
} from "./chooser.js";
import { SourceMap } from "./source-map.js";

const MAX_FILE_MIB = 256;
const MAX_FILE_BYTES = MAX_FILE_MIB * 1024 * 1024;
const MAX_TAIL_NAMES = 16;
const LINK = /(?:\/\/|\/\*|--)[#@] ?sourceMappingURL=([^\r\n]*)/g;
/** All that may follow a link, or else it is only text in the program. */
const ONLY_COMMENT = /^\s*($|\/\/|--)/;
/** A scheme has two letters or more, unlike a drive. On Windows, \\host\share would call that host. */
const REMOTE = /^([a-z][a-z\d+.-]+:|[/\\]{2})/i;

/** Throws the system's error, or a TraceFormatError. */
export function readMapFile(path: string): GivenMap {
  const map = loadMap(path, path);
  const bytes = /\.map$/i.test(path) ? readIfFile(path.slice(0, -".map".length)) : undefined;
  const beside = bytes && { hashes: hashesOf(bytes), text: textOf(bytes) };
  return { map, fileName: basename(path), beside };
}

export function mapFilesOf(findScript: ScriptFinder): MapFiles {
  return { findScript, readMap: (path) => readMapFile(pathOf(path)) };
}

export function pathOf(path: string | URL): string {
  return typeof path === "string" ? path : fileURLToPath(path);
}

/** A script is often shipped without its link. */
function hashesOf(script: Uint8Array): string[] {
  const text = textOf(script);
  const unlinked = text.slice(0, [...text.matchAll(LINK)].at(-1)?.index);
  return [script, Buffer.from(unlinked), Buffer.from(unlinked.trimEnd())].map(hashSource);
}

/** Where the scripts of a trace are sought. */
export function scriptFinderFor(tracePath: string, roots: readonly string[] = []): ScriptFinder {
  return scriptFinder([...roots, dirname(tracePath), "."]);
}

/** Takes a chunk's name, or an end of it, as a path below each of `folders`. */
export function scriptFinder(folders: readonly string[]): ScriptFinder {
  const hashes = new Map<string, string | null>();
  const hashOf = (path: string): string | null =>
    getOrInsert(hashes, path, () => {
      const bytes = readIfFile(path);
      return bytes ? hashSource(bytes) : null;
    });
  return ({ chunk, sourceHash }) => {
    const names = chunk.replace(/\?.*/, "").split(/[/\\]/).slice(-MAX_TAIL_NAMES);
    const tails = names.map((_, first) => names.slice(first).join("/"));
    const path = [chunk, ...tails]
      .flatMap((name) => folders.flatMap((folder) => localPath(name, folder) ?? []))
      .find((candidate) => sourceHash !== null && hashOf(candidate) === sourceHash);
    if (path !== undefined) {
      return describeScript(path);
    }
    const namesakes = folders.flatMap((folder) => localPath(chunk, folder) ?? []);
    const hasMap = (namesake: string): boolean => describeScript(namesake)?.link !== undefined;
    return sourceHash !== null && namesakes.some(hasMap) ? "rebuilt" : undefined;
  };
}

function describeScript(path: string): FoundScript | undefined {
  const bytes = readIfFile(path);
  if (bytes === undefined) {
    return undefined;
  }
  const text = textOf(bytes);
  const title = relative(".", path);
  const url = linkIn(text);
  if (url?.startsWith("data:")) {
    const origin = { title: `the map inside ${title}`, readSource: sourceReader(path) };
    const load = (): SourceMap => new SourceMap(contentOfDataUrl(url), origin);
    return { text, link: { address: "", load: () => orWhyNot(load, origin.title) } };
  }
  // TypeScriptToLua writes no link, and nor do the builds whose maps are "hidden".
  if (url === undefined && !isFile(`${path}.map`)) {
    return { text };
  }
  const address = decodeAddress(url?.replace(/[?#].*/, "") ?? `${basename(path)}.map`);
  const mapPath = localPath(address, dirname(path));
  const load = (): SourceMap | string => {
    if (mapPath === undefined) {
      return `its source map is at ${address}, and nothing is fetched; download it, and give it with --source-map`;
    }
    const mapTitle = relative(".", mapPath);
    return isFile(mapPath)
      ? orWhyNot(() => loadMap(mapPath, mapTitle), mapTitle)
      : `its source map ${mapTitle} is missing; give it with --source-map`;
  };
  return { text, link: { address, load } };
}

function linkIn(text: string): string | undefined {
  const last = [...text.matchAll(LINK)].at(-1);
  const rest = last ? text.slice(last.index + last[0].length) : "";
  const url = last?.[1]?.replace(/\*\/\s*$/, "").trim();
  const isComment = rest.split(/[\r\n]/).every((line) => ONLY_COMMENT.test(line));
  return url && isComment && !/["'`]/.test(url) ? url : undefined;
}

function contentOfDataUrl(url: string): string {
  const comma = url.indexOf(",");
  const data = url.slice(comma + 1);
  return /;base64$/i.test(url.slice(0, comma))
    ? textOf(Buffer.from(data, "base64"))
    : unescape(data);
}

function orWhyNot(load: () => SourceMap, title: string): SourceMap | string {
  try {
    return load();
  } catch (error) {
    if (isSystemError(error)) {
      return `${title} cannot be read: ${describeSystemError(error)}`;
    }
    if (error instanceof TraceFormatError) {
      return error.message;
    }
    throw error;
  }
}

function loadMap(path: string, title: string): SourceMap {
  const bytes = readAtMost(path, MAX_FILE_BYTES);
  if (bytes === undefined) {
    throw new TraceFormatError(`the source map ${printable(title)} is over ${MAX_FILE_MIB} MiB`);
  }
  return new SourceMap(textOf(bytes), { title, readSource: sourceReader(path) });
}

function sourceReader(mapPath: string): (address: string) => string | undefined {
  return (address) => {
    const path = localPath(decodeAddress(address), dirname(mapPath));
    const bytes = path === undefined ? undefined : readIfFile(path);
    return bytes && textOf(bytes);
  };
}

/** Undefined for what is not on this machine. */
function localPath(address: string, folder: string): string | undefined {
  const path = address.replace(/^file:\/\/(\/(?=[a-z]:)|(?=\/))/i, "");
  return REMOTE.test(path) ? undefined : resolve(folder, path);
}

/** A pipe or a device might never end, and the files of /proc claim to be empty. */
function isFile(path: string): boolean {
  try {
    const status = statSync(path);
    return status.isFile() && status.size > 0;
  } catch {
    return false;
  }
}

function readIfFile(path: string): Buffer | undefined {
  try {
    return isFile(path) && statSync(path).size <= MAX_FILE_BYTES ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

function textOf(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}
