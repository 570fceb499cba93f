// The Firefox Profiler's processed format, which Perfetto reads too.

import type { History, Profile, TimelineSample } from "../../trace/model/profile.js";
import { toJson } from "./json-pieces.js";
import { samplesByThread, splitByInterval } from "./stacks.js";
import {
  allCounters,
  changesOf,
  describeCounter,
  labelMarkers,
  MARKER_SCHEMA,
  momentMarkers,
} from "./firefox-events.js";
import { CATEGORIES, StackTables, table } from "./firefox-tables.js";

/** The last in which each thread has its own strings, as Perfetto expects. The Profiler upgrades it. */
const PROCESSED_VERSION = 55;
const GECKO_VERSION = 31;
const PROCESS_ID = "1";
const [INSTANT, INTERVAL] = [0, 1];
const NOTHING: History = { marks: [], collections: [], counters: [], allocations: [] };

/** `profile` must have been read with its history. */
export function* firefoxProfile(profile: Profile, title: string): Generator<string> {
  const history = profile.sum === null ? profile.history : historyOfSum(profile);
  if (history === null) {
    throw new Error("the profile was read without its history");
  }
  const sampled = [...samplesByThread(profile)];
  // Marks and counters need a thread to belong to.
  const threads = sampled.length > 0 ? sampled : [[1, []] as const];

  // Perfetto knows the format by its first key.
  yield `{"meta":${toJson(metaOf(profile, title))},"libs":[],"pages":[],"threads":[`;
  for (const [index, [threadId, samples]] of threads.entries()) {
    const name = threads.length > 1 ? `${title}, thread ${threadId}` : title;
    yield `${index === 0 ? "" : ","}{${membersOf(describeThread(name, threadId, index === 0))},`;
    yield* threadTables(profile, samples, index === 0 ? history : NOTHING);
    yield "}";
  }
  yield `],"counters":[`;
  for (const [index, counter] of allCounters(history).entries()) {
    const head = { ...describeCounter(counter), pid: PROCESS_ID, mainThreadIndex: 0 };
    yield `${index === 0 ? "" : ","}{${membersOf(head)},"samples":`;
    yield* table(changesOf(counter), {
      time: ({ atMs }) => rounded(atMs),
      count: ({ change }) => change,
    });
    yield "}";
  }
  yield "]}\n";
}

/** A sum has no moments, so all of a stack's bytes stand at the start. */
function historyOfSum({ allocations }: Profile): History {
  const samples = allocations?.stacks.map((stack) => {
    return { stack, atMs: 0, bytes: stack.bytes, objects: stack.objects, labels: [] };
  });
  return { ...NOTHING, allocations: samples ?? [] };
}

function* threadTables(
  profile: Profile,
  samples: Iterable<TimelineSample>,
  history: History,
): Generator<string> {
  const tables = new StackTables();
  // The Profiler adds up weights, but its graph and Perfetto go by the number of samples.
  const parts = { [Symbol.iterator]: () => splitByInterval(samples, profile) };
  yield `"samples":`;
  yield* table(
    parts,
    {
      stack: ({ stack }) => tables.indexOf(stack),
      time: ({ startMs }) => rounded(startMs),
      weight: ({ ms }) => rounded(ms),
    },
    { weightType: "tracing-ms" },
  );

  const markers = [...momentMarkers(history), ...labelMarkers(samples)];
  yield `,"markers":`;
  yield* table(
    markers.sort((a, b) => a.startMs - b.startMs),
    {
      name: ({ name }) => tables.strings.numberOf(name),
      startTime: ({ startMs }) => rounded(startMs),
      endTime: ({ endMs }) => (endMs === null ? null : rounded(endMs)),
      phase: ({ endMs }) => (endMs === null ? INSTANT : INTERVAL),
      category: ({ category }) => category,
      data: ({ data }) => data,
    },
  );

  if (history.allocations.length > 0) {
    yield `,"jsAllocations":`;
    yield* table(
      history.allocations,
      {
        stack: ({ stack }) => tables.indexOf(stack),
        time: ({ atMs }) => rounded(atMs),
        weight: ({ bytes }) => bytes,
        className: ({ stack }) => stack.type,
        typeName: ({ stack }) => stack.type,
        coarseType: () => "Object",
        inNursery: () => false,
      },
      { weightType: "bytes" },
    );
  }
  yield ",";
  yield* tables.members();
}

function metaOf({ intervalMs }: Profile, title: string): object {
  return {
    importedFrom: "samplepoint",
    product: title,
    version: GECKO_VERSION,
    preprocessedProfileVersion: PROCESSED_VERSION,
    interval: intervalMs || 1,
    startTime: 0,
    processType: 0,
    stackwalk: 0,
    symbolicated: true,
    sourceCodeIsNotOnSearchfox: true,
    categories: CATEGORIES,
    markerSchema: MARKER_SCHEMA,
  };
}

function describeThread(name: string, tid: number, isMainThread: boolean): object {
  return {
    name,
    tid,
    pid: PROCESS_ID,
    isMainThread,
    processType: "default",
    processStartupTime: 0,
    processShutdownTime: null,
    registerTime: 0,
    unregisterTime: null,
    pausedRanges: [],
  };
}

function membersOf(object: object): string {
  return toJson(object).slice(1, -1);
}

/** To the nanosecond, which is all that a trace has. */
function rounded(ms: number): number {
  return Math.round(ms * 1e6) / 1e6;
}
