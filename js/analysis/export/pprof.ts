// pprof's profile.proto, compressed as its tools expect.

import { gzipSync } from "node:zlib";
import { Profile as PprofProfile, StringTable, type SampleInput } from "pprof-format";
import type { Allocations, Frame, Location, Profile, Stack } from "../../trace/model/profile.js";
import { printable } from "../../base/text.js";
import { Numbering } from "./numbering.js";

const NS_PER_MS = 1e6;
const MAPPING_ID = 1;

type ValueType = readonly [type: string, unit: string];

interface Samples {
  /** pprof shows the last by default. */
  readonly types: readonly [...ValueType[], ValueType];
  readonly periodType: ValueType;
  readonly period: number;
  readonly rows: readonly { stack: Stack; values: number[]; objectType?: string }[];
}

export function pprofTime(profile: Profile): Uint8Array[] {
  const wall = ["wall", "nanoseconds"] as const;
  return encode(profile, {
    types: [wall],
    periodType: wall,
    period: profile.intervalMs * NS_PER_MS,
    rows: profile.stacks.map((stack) => ({ stack, values: [stack.ms * NS_PER_MS] })),
  });
}

export function pprofAllocations(allocations: Allocations, profile: Profile): Uint8Array[] {
  return encode(profile, {
    types: [
      ["alloc_objects", "count"],
      ["alloc_space", "bytes"],
    ],
    periodType: ["space", "bytes"],
    period: allocations.intervalBytes,
    rows: allocations.stacks.map((stack) => ({
      stack,
      values: [stack.objects, stack.bytes],
      objectType: stack.type,
    })),
  });
}

function encode(profile: Profile, { types, periodType, period, rows }: Samples): Uint8Array[] {
  const strings = new StringTable();
  // pprof prints names to the terminal as they are.
  const text = (value: string): number => strings.dedup(printable(value));
  const valueType = ([type, unit]: ValueType): object => ({ type: text(type), unit: text(unit) });
  const frames = new Numbering<Frame>();
  const locations = new Numbering<Location>();

  const sample = rows.map(({ stack, values, objectType }): SampleInput => ({
    locationId: stack.locations.map((location) => locations.numberOf(location) + 1).reverse(),
    value: values.map(Math.round),
    label: objectType === undefined ? [] : [{ key: text("type"), str: text(objectType) }],
  }));
  const location = locations.items.map(({ frame, line, column }, index) => ({
    id: index + 1,
    mappingId: MAPPING_ID,
    line: [{ functionId: frames.numberOf(frame) + 1, line, column }],
  }));
  // With a system name, pprof would take `<main>` for a C++ template and strip it.
  const functions = frames.items.map(({ name, chunk, definedLine }, index) => ({
    id: index + 1,
    name: text(name),
    filename: text(chunk ?? ""),
    startLine: definedLine,
  }));

  const message = new PprofProfile({
    sampleType: types.map(valueType),
    periodType: valueType(periodType),
    period: Math.round(period),
    durationNanos: Math.round(profile.durationMs * NS_PER_MS),
    // It says that the names are final, so that pprof looks for no binary.
    mapping: [{ id: MAPPING_ID, hasFunctions: true, hasFilenames: true, hasLineNumbers: true }],
    sample,
    location,
    function: functions,
    stringTable: strings,
  });
  return [gzipSync(message.encode())];
}
