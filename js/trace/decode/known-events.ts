// The events a profile is made from. Fields are read by position and whatever follows them is
// ignored, because later versions of an event only append.

import { NS_PER_MS } from "../../base/options.js";
import { ByteCursor } from "./byte-cursor.js";
import { damagedTrace, unsupported } from "./errors.js";

const FORMAT_VERSION = 1;
/** Well above the writer's 16. Every sample costs the reader a step for each. */
const MAX_LABEL_SLOTS = 64;

export type EventRole =
  | "sample"
  | "method"
  | "module"
  | "methodSource"
  | "sessionStatus"
  | "warning"
  | "label"
  | "allocation"
  | "collection"
  | "survivor"
  | "census"
  | "clockPause"
  | "mark"
  | "counter"
  | "counterTally"
  | "publishedCounter";

/** By provider, then by event id. */
const ROLES = new Map<string, Readonly<Record<number, EventRole>>>([
  ["Microsoft-DotNETCore-SampleProfiler", { 0: "sample" }],
  ["Microsoft-Windows-DotNETRuntime", { 143: "method", 152: "module" }],
  ["Microsoft-Windows-DotNETRuntimeRundown", { 144: "method", 154: "module" }],
  [
    "Samplepoint-Profiler",
    {
      1: "methodSource",
      2: "sessionStatus",
      3: "warning",
      4: "label",
      5: "allocation",
      6: "collection",
      8: "survivor",
      9: "census",
      10: "clockPause",
    },
  ],
  ["Samplepoint-App", { 1: "mark", 2: "counter", 3: "counterTally" }],
]);

export function roleOf(provider: string, id: number, name: string): EventRole | undefined {
  // In .NET's own traces this event has no fixed id.
  if (provider === "System.Runtime" && name === "EventCounters") {
    return "publishedCounter";
  }
  return ROLES.get(provider)?.[id];
}

export interface Method {
  readonly methodId: bigint;
  readonly moduleId: bigint;
  readonly start: number;
  readonly size: number;
  readonly namespace: string;
  readonly name: string;
  readonly signature: string;
}

export function decodeMethod(payload: Uint8Array): Method {
  const cursor = new ByteCursor(payload, "a method event");
  const methodId = cursor.u64();
  const moduleId = cursor.u64();
  const start = Number(cursor.u64());
  const size = cursor.u32();
  cursor.u32(); // token
  cursor.u32(); // flags
  const namespace = cursor.wideString();
  const name = cursor.wideString();
  const signature = cursor.wideString();
  return { methodId, moduleId, start, size, namespace, name, signature };
}

export interface Module {
  readonly moduleId: bigint;
  readonly path: string;
}

export function decodeModule(payload: Uint8Array): Module {
  const cursor = new ByteCursor(payload, "a module event");
  const moduleId = cursor.u64();
  cursor.u64(); // assembly id
  cursor.u32(); // flags
  cursor.u32(); // reserved
  return { moduleId, path: cursor.wideString() };
}

export interface MethodSource {
  readonly methodId: bigint;
  readonly kind: number;
  readonly tier: number;
  readonly definedLine: number;
  /** Version 1 of the event has neither this nor the hash. */
  readonly definedColumn: number;
  readonly sourceHash: string | null;
}

/** How a frame spells a hash: 16 hex digits. */
export function spellSourceHash(hash: bigint): string {
  return hash.toString(16).padStart(16, "0");
}

export function decodeMethodSource(payload: Uint8Array): MethodSource {
  const cursor = new ByteCursor(payload, "a MethodSource event");
  const methodId = cursor.u64();
  const kind = cursor.u32();
  const tier = cursor.u32();
  const definedLine = cursor.u32();
  const definedColumn = cursor.remaining > 0 ? cursor.u32() : 0;
  const hash = cursor.remaining > 0 ? cursor.u64() : 0n;
  const sourceHash = hash === 0n ? null : spellSourceHash(hash);
  return { methodId, kind, tier, definedLine, definedColumn, sourceHash };
}

export interface SessionStatus {
  readonly intervalMs: number;
  readonly clockStepMs: number;
  readonly interrupted: boolean;
  readonly callspec: string;
  /** In bytes, and 0 if allocations are not sampled. */
  readonly allocationInterval: number;
}

export function decodeSessionStatus(payload: Uint8Array): SessionStatus {
  const cursor = new ByteCursor(payload, "a SessionStatus event");
  const formatVersion = cursor.u32();
  if (formatVersion > FORMAT_VERSION) {
    throw unsupported(`samplepoint format version ${formatVersion}`, FORMAT_VERSION);
  }
  return {
    intervalMs: Number(cursor.u64()) / NS_PER_MS,
    clockStepMs: Number(cursor.u64()) / NS_PER_MS,
    interrupted: cursor.u32() !== 0,
    callspec: cursor.wideString(),
    allocationInterval: Number(cursor.u64()),
  };
}

export interface Warning {
  readonly message: string;
  readonly count: number;
}

export function decodeWarning(payload: Uint8Array): Warning {
  const cursor = new ByteCursor(payload, "a Warning event");
  return { message: cursor.wideString(), count: Number(cursor.u64()) };
}

export interface Label {
  readonly slot: number;
  /** Empty when the slot is freed. */
  readonly key: string;
  readonly value: string;
}

export function decodeLabel(payload: Uint8Array): Label {
  const cursor = new ByteCursor(payload, "a Label event");
  const slot = cursor.u32();
  if (slot >= MAX_LABEL_SLOTS) {
    throw damagedTrace(`a label claims slot ${slot}`);
  }
  return { slot, key: cursor.wideString(), value: cursor.wideString() };
}

export interface Allocation {
  readonly type: string;
  /** All the bytes that this sample stands for. */
  readonly bytes: number;
  /** Of the one allocation that was sampled. */
  readonly size: number;
}

function readAllocation(cursor: ByteCursor): Allocation {
  return { type: cursor.wideString(), bytes: Number(cursor.u64()), size: Number(cursor.u64()) };
}

export function decodeAllocation(payload: Uint8Array): Allocation {
  return readAllocation(new ByteCursor(payload, "an Allocation event"));
}

export interface Survivor extends Allocation {
  readonly allocatedAt: bigint;
}

export function decodeSurvivor(payload: Uint8Array): Survivor {
  const cursor = new ByteCursor(payload, "a Survivor event");
  return { ...readAllocation(cursor), allocatedAt: cursor.u64() };
}

/** How many ms the calendar has run ahead of the trace's clock since the header's date. */
export function decodeClockPause(payload: Uint8Array): number {
  return Number(new ByteCursor(payload, "a ClockPause event").u64());
}

export interface Census {
  readonly isExact: boolean;
}

export function decodeCensus(payload: Uint8Array): Census {
  return { isExact: new ByteCursor(payload, "a Census event").u32() !== 0 };
}

/** One cycle of the collector, or several that came fast. */
export interface Collection {
  readonly kind: string;
  /** After the last. */
  readonly heapBytes: number;
  readonly count: number;
  readonly maxHeapBytes: number;
}

export function decodeCollection(payload: Uint8Array): Collection {
  const cursor = new ByteCursor(payload, "a Collection event");
  const kind = cursor.wideString();
  const heapBytes = Number(cursor.u64());
  const count = cursor.remaining > 0 ? Number(cursor.u64()) : 1;
  const maxHeapBytes = cursor.remaining > 0 ? Number(cursor.u64()) : heapBytes;
  return { kind, heapBytes, count, maxHeapBytes };
}

export function decodeMarkName(payload: Uint8Array): string {
  return new ByteCursor(payload, "a Mark event").wideString();
}

export interface Counter {
  readonly name: string;
  readonly value: number;
  readonly unit?: string;
}

export function decodeCounter(payload: Uint8Array): Counter {
  const cursor = new ByteCursor(payload, "a Counter event");
  return { name: cursor.wideString(), value: cursor.f64() };
}

/** It stands for `count` values of a counter. */
export interface CounterTally {
  readonly name: string;
  readonly count: number;
  readonly min: number;
  readonly mean: number;
  readonly max: number;
  readonly last: number;
}

export function decodeCounterTally(payload: Uint8Array): CounterTally {
  const cursor = new ByteCursor(payload, "a CounterTally event");
  const name = cursor.wideString();
  const count = Number(cursor.u64());
  return {
    name,
    count,
    min: cursor.f64(),
    mean: cursor.f64(),
    max: cursor.f64(),
    last: cursor.f64(),
  };
}

/** These go by name, since .NET's come in several layouts. Undefined for one with no value. */
export function publishedCounterOf(fields: Record<string, unknown>): Counter | undefined {
  const { Name: name, DisplayUnits: unit, Mean: mean, Increment: value = mean } = fields;
  if (typeof name !== "string" || typeof value !== "number") {
    return undefined;
  }
  return typeof unit === "string" && unit !== "" ? { name, value, unit } : { name, value };
}
