// pprof's profile.proto, not yet compressed. A page may bundle this.

import { Profile as PprofProfile, StringTable, type SampleInput } from "pprof-format";
import { NS_PER_MS } from "../../base/options.js";
import { printable } from "../../base/text.js";
import type {
  Allocations,
  Frame,
  Location,
  Profile,
  Stack,
  Tag,
} from "../../trace/model/profile.js";
import { Numbering } from "./numbering.js";

const MAPPING_ID = 1;

type ValueType = readonly [type: string, unit: string];

export interface PprofRow {
  readonly stack: Stack;
  readonly values: readonly number[];
  readonly tags: readonly Tag[];
}

export interface PprofSamples {
  /** pprof shows the last by default. */
  readonly types: readonly [...ValueType[], ValueType];
  readonly periodType: ValueType;
  readonly period: number;
  readonly rows: readonly PprofRow[];
}

export interface PprofSpan {
  /** In ms since 1970. Null if it is not known. */
  readonly startedAt: number | null;
  readonly durationMs: number;
}

export function timeSamples({ intervalMs, stacks }: Profile): PprofSamples {
  const wall = ["wall", "nanoseconds"] as const;
  return {
    types: [wall],
    periodType: wall,
    period: intervalMs * NS_PER_MS,
    rows: stacks.map((stack) => ({
      stack,
      values: [stack.ms * NS_PER_MS],
      tags: stack.tags ?? [],
    })),
  };
}

/** `inuse` is what Go, and so Pyroscope, calls live. */
export function byteSamples(allocations: Allocations, prefix: "alloc" | "inuse"): PprofSamples {
  return {
    types: [
      [`${prefix}_objects`, "count"],
      [`${prefix}_space`, "bytes"],
    ],
    periodType: ["space", "bytes"],
    period: allocations.intervalBytes,
    rows: allocations.stacks.map((stack) => ({
      stack,
      values: [stack.objects, stack.bytes],
      tags: [...(stack.tags ?? []), { key: "type", value: stack.type }],
    })),
  };
}

/** When the part of a trace that its filter let through began. */
export function startOf({ startedAt, filter, marks }: Profile): number | null {
  const markMs = marks.find(({ name }) => name === filter?.from)?.firstMs ?? 0;
  return startedAt === null ? null : startedAt + Math.max(markMs, filter?.fromMs ?? 0);
}

export function encodePprof(
  { types, periodType, period, rows }: PprofSamples,
  { startedAt, durationMs }: PprofSpan,
): Uint8Array {
  const strings = new StringTable();
  // pprof prints names to the terminal as they are.
  const text = (value: string): number => strings.dedup(printable(value));
  const valueType = ([type, unit]: ValueType): object => ({ type: text(type), unit: text(unit) });
  const frames = new Numbering<Frame>();
  const locations = new Numbering<Location>();

  const sample = rows.map(({ stack, values, tags }): SampleInput => ({
    locationId: stack.locations.map((location) => locations.numberOf(location) + 1).reverse(),
    value: values.map(Math.round),
    // With no text, a tag would read as the number 0.
    label: tags
      .filter(({ value }) => value !== "")
      .map(({ key, value }) => ({ key: text(key), str: text(value) })),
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

  return new PprofProfile({
    sampleType: types.map(valueType),
    periodType: valueType(periodType),
    period: Math.round(period),
    timeNanos: BigInt(Math.round(Math.max(startedAt ?? 0, 0))) * BigInt(NS_PER_MS),
    durationNanos: Math.round(durationMs * NS_PER_MS),
    // It says that the names are final, so that pprof looks for no binary.
    mapping: [{ id: MAPPING_ID, hasFunctions: true, hasFilenames: true, hasLineNumbers: true }],
    sample,
    location,
    function: functions,
    stringTable: strings,
  }).encode();
}
