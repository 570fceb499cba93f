import { checkNumber } from "../../base/options.js";
import { printable, quoted } from "../../base/text.js";
import { TraceFormatError, TraceQueryError } from "../decode/errors.js";
import type { RawEvent } from "../decode/event-reader.js";
import { decodeFields } from "../decode/fields.js";
import type { EventType } from "../decode/metadata.js";
import {
  type GivenMap,
  MapChooser,
  type MapFiles,
  type MappedReadOptions,
  takeUnusedMapWarnings,
} from "../maps/chooser.js";
import { SourceMap } from "../maps/source-map.js";
import { readProfile } from "../model/profile-reader.js";
import type { Allocations, Frame, Profile, ProfileStack } from "../model/profile.js";
import { ProfileSum } from "../sum/profile-sum.js";
import { requireAllocations, requireLive, summarizeAllocations } from "./allocation-summary.js";
import { findFrame, framesNamed } from "./frame-lookup.js";
import { describeUnreadable, traceWarnings } from "./health.js";
import { type Amounts, ranked, tallyFrames, tallyLines } from "./tally.js";
import type {
  Call,
  Cost,
  FunctionCost,
  FunctionDetails,
  Trace,
  TraceAllocations,
  TraceBytes,
  TraceEvent,
  TraceOptions,
} from "./types.js";

const OPTION_NAMES = ["labels", "from", "to", "fromMs", "toMs", "events", "sourceMaps"];
const LABEL_TYPES = ["string", "number", "boolean"];
const MAP_START = /^\s*(\{|\)\]\}')/;
const RUNTIME_PROVIDERS = /^(Microsoft-(Windows-DotNETRuntime|DotNETCore-)|Samplepoint-)/;

/** Joins the reader to the public `Trace`: read with `readOptions`, `settle` each, then `finish`. */
export class TraceQuery {
  readonly readOptions: MappedReadOptions;
  readonly #events: TraceEvent[] | undefined;
  /** Of the trace that is being read, on its clock. */
  #newEvents: TraceEvent[] = [];
  readonly #maps: readonly GivenMap[];

  constructor(options: TraceOptions, files?: MapFiles) {
    // A misspelt filter would otherwise measure the whole trace, and a test could pass by it.
    const unknown = Object.keys(options).find((name) => !OPTION_NAMES.includes(name));
    if (unknown !== undefined) {
      throw new TypeError(`${quoted(unknown)} is not one of: ${OPTION_NAMES.join(", ")}`);
    }
    const { events, sourceMaps = [], ...filter } = options;
    checkLabels(filter.labels);
    checkNumber("fromMs", filter.fromMs ?? 0, 0, Infinity);
    checkNumber("toMs", filter.toMs ?? 0, 0, Infinity);
    this.#events = events ? [] : undefined;
    this.#maps = sourceMaps === false ? [] : givenMaps(sourceMaps, files);
    this.readOptions = {
      filter,
      sourceMaps: sourceMaps === false ? undefined : new MapChooser(this.#maps, files?.findScript),
      onEvent: (event, ms) => this.#keep(event, ms),
    };
  }

  read(input: TraceBytes | Iterable<TraceBytes>): Trace {
    if (!isList(input)) {
      return this.finish(this.settle(readProfile(asBytes(input), this.readOptions)));
    }
    const sum = new ProfileSum(this.readOptions);
    let index = 0;
    for (const bytes of input) {
      const trace = `traces[${index++}]`;
      try {
        sum.add(trace, this.settle(readProfile(asBytes(bytes), sum.readOptions)));
      } catch (error) {
        if (!(error instanceof TraceFormatError)) {
          throw error;
        }
        this.forgetTrace();
        sum.leaveOut({ trace, reason: error.message });
      }
    }
    return this.finish(sum.finish());
  }

  /** Keeps the events of the trace that was just read. */
  settle(profile: Profile): Profile {
    for (const event of profile.mismatch === null ? this.#newEvents : []) {
      this.#events?.push({ ...event, timeMs: event.timeMs - profile.originMs });
    }
    this.forgetTrace();
    return profile;
  }

  /** Drops the events of a trace that proved to be damaged. */
  forgetTrace(): void {
    this.#newEvents = [];
  }

  finish(profile: Profile): Trace {
    const { sum, durationMs, samples, lostEvents, truncated, labels, marks, counters } = profile;
    const functions = functionCosts(profile);
    const timedNames = new Set(functions.map(({ name }) => name));
    return {
      sum,
      durationMs,
      samples,
      lostEvents,
      truncated,
      warnings: [
        ...(truncated ? [`${sum === null ? "the" : "at least one"} trace is cut short`] : []),
        ...(sum?.unreadable.map(describeUnreadable) ?? []),
        ...traceWarnings(profile),
        ...takeUnusedMapWarnings(this.#maps).map(printable),
      ],
      functions,
      labels,
      marks,
      counters,
      slowFrame: profile.slowFrame,
      function: (name) => functionDetails(profile, findFrame(profile, name)),
      has: (name) => framesNamed(profile, name).some((frame) => timedNames.has(frame.name)),
      allocations: () => allocationsOf(profile, requireAllocations(profile)),
      live: () => {
        const live = requireLive(profile);
        return { ...allocationsOf(profile, live), isExact: live.isExact };
      },
      events: (name) => this.#eventsNamed(name),
    };
  }

  #keep(event: RawEvent, timeMs: number): void {
    const { type } = event;
    if (this.#events !== undefined && isForTheApp(type)) {
      const fields = decodeFields(type, event.payload);
      this.#newEvents.push({ provider: type.provider, name: type.name, timeMs, fields });
    }
  }

  #eventsNamed(name: string | undefined): TraceEvent[] {
    if (this.#events === undefined) {
      throw new TraceQueryError("events were not kept; read the trace with { events: true }");
    }
    return this.#events
      .filter((event) => name === undefined || event.name === name)
      .sort((a, b) => a.timeMs - b.timeMs);
  }
}

function isList(input: TraceBytes | Iterable<TraceBytes>): input is Iterable<TraceBytes> {
  return (
    typeof input === "object" && !ArrayBuffer.isView(input) && Symbol.iterator in Object(input)
  );
}

/** `misuse` is the error's message if they are none. */
export function asBytes(
  input: TraceBytes,
  misuse = "readTrace takes a trace's bytes; for a path, use readTraceFile",
): Uint8Array {
  if (ArrayBuffer.isView(input)) {
    return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  }
  // Not `instanceof`, which fails for a buffer from a frame or from a test runner's sandbox.
  if (typeof input?.byteLength !== "number") {
    throw new TypeError(misuse);
  }
  return new Uint8Array(input);
}

function givenMaps(inputs: readonly (string | object)[], files?: MapFiles): GivenMap[] {
  if (!Array.isArray(inputs)) {
    throw new TypeError("sourceMaps must be a list of source maps, or false");
  }
  return inputs.map((input: string | object, index) => {
    const isPath = input instanceof URL || (typeof input === "string" && !MAP_START.test(input));
    if (isPath && files !== undefined) {
      return files.readMap(input);
    }
    const isBytes = ArrayBuffer.isView(input) || input instanceof ArrayBuffer;
    const content = isBytes ? new TextDecoder().decode(input as ArrayBuffer) : input;
    return { map: new SourceMap(content, { title: `sourceMaps[${index}]` }) };
  });
}

/** A Map has no keys of its own, and so would filter nothing. */
function checkLabels(labels: unknown = {}): void {
  const isValue = (value: unknown): boolean => LABEL_TYPES.includes(typeof value);
  const isChoice = (value: unknown): boolean =>
    Array.isArray(value) ? value.length > 0 && value.every(isValue) : isValue(value);
  const isPlain = Object.prototype.toString.call(labels) === "[object Object]";
  if (!isPlain || !Object.values(labels as object).every(isChoice)) {
    throw new TypeError('labels must be as in { level: "cave" } or { level: ["cave", "tower"] }');
  }
}

function isForTheApp({ role, provider }: EventType): boolean {
  const isOfOurs = ["mark", "counter", "counterTally", "collection"].includes(role ?? "");
  return isOfOurs || !RUNTIME_PROVIDERS.test(provider);
}

function allocationsOf(profile: Profile, allocations: Allocations): TraceAllocations {
  const { functions, types } = summarizeAllocations(allocations);
  return {
    bytes: allocations.bytes,
    functions,
    types,
    collections: profile.collections,
    function(shortName) {
      const { name } = findFrame(profile, shortName);
      return functions.find((row) => row.name === name) ?? { name, selfBytes: 0, totalBytes: 0 };
    },
  };
}

const CALLER = -1;
const CALLEE = 1;

const msOf = ({ ms }: ProfileStack): number => ms;

function functionCosts(profile: Profile): FunctionCost[] {
  return ranked(tallyFrames(profile.stacks, msOf)).map(([{ name }, amounts]) => ({
    name,
    ...costOf(amounts, profile),
  }));
}

function functionDetails(profile: Profile, frame: Frame): FunctionDetails {
  const stacks = profile.stacks.filter(({ locations }) =>
    locations.some((location) => location.frame === frame),
  );
  const lines = frame.kind === "script" ? ranked(tallyLines(stacks, msOf)) : [];
  return {
    name: frame.name,
    ...costOf(tallyFrames(stacks, msOf).get(frame) ?? { self: 0, total: 0 }, profile),
    callers: neighbours(stacks, frame, CALLER),
    callees: neighbours(stacks, frame, CALLEE),
    lines: lines
      .filter(([place]) => place.name === frame.name)
      .map(([{ line }, amounts]) => ({ line, ...costOf(amounts, profile) })),
  };
}

function costOf({ self, total }: Amounts, { durationMs }: Profile): Cost {
  const shareOf = (ms: number): number => (ms === 0 ? 0 : Math.min(1, ms / durationMs));
  return { selfMs: self, totalMs: total, selfShare: shareOf(self), totalShare: shareOf(total) };
}

function neighbours(stacks: readonly ProfileStack[], frame: Frame, direction: number): Call[] {
  const adjacent = stacks.map(({ locations, ms }) => ({
    locations: locations.filter((_, depth) => locations[depth - direction]?.frame === frame),
    ms,
  }));
  return [...tallyFrames(adjacent, ({ ms }) => ms)]
    .map(([{ name }, { total }]) => ({ name, ms: total }))
    .sort((a, b) => b.ms - a.ms);
}
