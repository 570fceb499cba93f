import { parseDotNetName } from "../model/dotnet-names.js";
import { TraceQueryError } from "../decode/errors.js";
import { similarity } from "../../base/maps.js";
import type { Frame, Profile } from "../model/profile.js";
import { listSome, quoted } from "../../base/text.js";

const MOST_SUGGESTIONS = 3;
const LEAST_SIMILARITY = 0.4;

/**
 * The frames that go by `name`: `update (src/game.lua:12)` is also `update (game.lua)` and
 * `update`, which stay right when lines or folders move. The column may be given or left out,
 * whether or not the frame shows it.
 */
export function framesNamed({ frames }: Pick<Profile, "frames">, name: string): Frame[] {
  if (typeof name !== "string") {
    throw new TypeError(`a function's name must be a string, not ${typeof name}`);
  }
  const exact = frames.filter((frame) => frame.name === name);
  return exact.length > 0 ? exact : frames.filter((frame) => isShortFor(name, frame));
}

/** Throws a TraceQueryError unless exactly one frame goes by `name`. */
export function findFrame(profile: Pick<Profile, "frames">, name: string): Frame {
  const [frame, ...others] = framesNamed(profile, name);
  if (frame === undefined) {
    throw new TraceQueryError(`no sampled function is named ${quoted(name)}${hint(profile, name)}`);
  }
  if (others.length > 0) {
    throw new TraceQueryError(`${quoted(name)} could be any of ${listNames([frame, ...others])}`);
  }
  return frame;
}

function isShortFor(name: string, frame: Frame): boolean {
  if (frame.kind === "foreign") {
    return isShortForMethod(name, frame);
  }
  if (name === frame.functionName) {
    return true;
  }
  const opening = `${frame.functionName} (`;
  if (frame.chunk === null || !name.startsWith(opening) || !name.endsWith(")")) {
    return false;
  }
  const place = name.slice(opening.length, -1);
  const line = `${frame.chunk}:${frame.definedLine}`;
  const column = frame.definedColumn === 0 ? [] : [`${line}:${frame.definedColumn}`];
  return [frame.chunk, line, ...column].some(
    (whole) => whole === place || whole.endsWith(`/${place}`) || whole.endsWith(`\\${place}`),
  );
}

/** Any end of the method's path, with or without its parameters. */
function isShortForMethod(name: string, { functionName }: Frame): boolean {
  const { path, parameters } = parseDotNetName(functionName);
  return path.some((_, first) => {
    const end = path.slice(first).join(".");
    return name === end || name === end + parameters;
  });
}

/** Without its place, or for .NET without its module and parameters. */
function bareName({ kind, functionName }: Frame): string {
  return kind === "foreign" ? parseDotNetName(functionName).path.join(".") : functionName;
}

function hint({ frames }: Pick<Profile, "frames">, name: string): string {
  const wanted = letterPairs(name.replace(/ \(.*/s, ""));
  const nearest = frames
    .map((frame) => ({ frame, score: similarity(wanted, letterPairs(bareName(frame))) }))
    .filter(({ score }) => score >= LEAST_SIMILARITY)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_SUGGESTIONS)
    .map(({ frame }) => frame);
  if (nearest.length > 0) {
    return `; did you mean ${listNames(nearest)}?`;
  }
  return frames.length > 0 ? `; the trace has ${listNames(frames)}` : "; the trace has none";
}

function listNames(frames: readonly Frame[]): string {
  return listSome(frames.map(({ name }) => quoted(name)));
}

/** With a space for what is not a letter, so that `M.update` has all the pairs of `update`. */
function letterPairs(text: string): Set<string> {
  const padded = ` ${text.toLowerCase().replace(/[.:_]/g, " ")} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}
