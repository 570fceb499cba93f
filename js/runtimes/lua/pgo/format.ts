// The text of a PGO profile. docs/formats.md describes it.

import { printableJson, quoted } from "../../../base/text.js";
import { DamagedField, decodeFunction, encodeFunction, isObject } from "./format-functions.js";
import { PGO_SOURCES, type PgoFunction, type PgoProfile } from "./profile.js";

const FORMAT = "samplepoint-pgo";
const VERSION = 1;
const BYTE_ORDER_MARK = "\ufeff";
const TRACE_START = "Nettrace";
const PGO_PROFILE_START = new RegExp(`^\\s*\\{\\s*"format"\\s*:\\s*"${FORMAT}"`);
const LONGEST_QUOTED_NAME = 100;

/** In bytes for a file, and in characters for a text. */
export const MAX_PGO_PROFILE_SIZE = 32 * 1024 * 1024;

/** The text is not a PGO profile that this release can use. The message names the cause in one line. */
export class PgoFormatError extends Error {
  override readonly name = "PgoFormatError";
}

export function oversizedPgoProfile(): PgoFormatError {
  return new PgoFormatError(`a profile may be at most ${MAX_PGO_PROFILE_SIZE / 2 ** 20} MiB long`);
}

/** Also true of a PGO profile that is damaged further on, or of a later version. */
export function beginsAsPgoProfile(text: string): boolean {
  return PGO_PROFILE_START.test(text);
}

export function parsePgoProfile(text: string): PgoProfile {
  const file = parseJson(text);
  if (!isObject(file) || file.format !== FORMAT) {
    throw new PgoFormatError(`it is not a profile: its "format" is not "${FORMAT}"`);
  }
  if (typeof file.version === "number" && file.version > VERSION) {
    throw new PgoFormatError(
      `profile version ${file.version} is not supported (this release reads version ${VERSION})`,
    );
  }
  if (file.version !== VERSION) {
    throw damaged(`"version" is not a version`);
  }
  const source = PGO_SOURCES.find((known) => known === file.source);
  if (source === undefined) {
    throw damaged(`"source" is none of ${PGO_SOURCES.map(quoted).join(", ")}`);
  }
  if (!Array.isArray(file.functions)) {
    throw damaged(`"functions" is not a list`);
  }
  return { source, functions: file.functions.map(parseFunction) };
}

/** Throws a PgoFormatError rather than make a text that is too long to be read back. */
export function serializePgoProfile({ source, functions }: PgoProfile): string {
  const head = `{"format":"${FORMAT}","version":${VERSION},"source":"${source}","functions":[`;
  const lines = functions.map((each) => `\n${printableJson(JSON.stringify(encodeFunction(each)))}`);
  const text = `${head}${lines.join(",")}\n]}\n`;
  if (new TextEncoder().encode(text).length > MAX_PGO_PROFILE_SIZE) {
    throw oversizedPgoProfile();
  }
  return text;
}

function parseJson(text: string): unknown {
  if (text.length > MAX_PGO_PROFILE_SIZE) {
    throw oversizedPgoProfile();
  }
  try {
    return JSON.parse(text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text);
  } catch {
    throw whyNotJson(text.trimStart());
  }
}

function whyNotJson(text: string): PgoFormatError {
  if (text === "") {
    return new PgoFormatError("it is not a profile: it is empty");
  }
  if (text.startsWith(TRACE_START)) {
    return new PgoFormatError(
      `it is a trace, not a profile; "samplepoint pgo create" makes a profile from it`,
    );
  }
  return beginsAsPgoProfile(text)
    ? damaged("it is not valid JSON, and may have been cut short")
    : new PgoFormatError("it is not a profile: it is not JSON");
}

function parseFunction(record: unknown, index: number): PgoFunction {
  if (!isObject(record)) {
    throw damaged(`function ${index + 1} is not an object`);
  }
  try {
    return decodeFunction(record);
  } catch (error) {
    if (!(error instanceof DamagedField)) {
      throw error;
    }
    const { name } = record;
    const alias =
      typeof name === "string" ? ` (${quoted(name.slice(0, LONGEST_QUOTED_NAME))})` : "";
    throw damaged(`in function ${index + 1}${alias}, ${error.message}`);
  }
}

function damaged(cause: string): PgoFormatError {
  return new PgoFormatError(`the profile is damaged: ${cause}`);
}
