// The events a profile is made from. Fields are read by position and whatever follows them is
// ignored, because later versions of an event only append.

import { ByteCursor } from "./byte-cursor.js";
import { unsupported } from "./errors.js";
import type { EventType } from "./metadata.js";

const FORMAT_VERSION = 1;
const NS_PER_MS = 1e6;

export type EventRole = "sample" | "method" | "module" | "methodSource" | "sessionStatus";

/** By provider, then by event id. */
const ROLES = new Map<string, Readonly<Record<number, EventRole>>>([
  ["Microsoft-DotNETCore-SampleProfiler", { 0: "sample" }],
  ["Microsoft-Windows-DotNETRuntime", { 143: "method", 152: "module" }],
  ["Microsoft-Windows-DotNETRuntimeRundown", { 144: "method", 154: "module" }],
  ["Samplepoint-Profiler", { 1: "methodSource", 2: "sessionStatus" }],
]);

export function roleOf(type: EventType): EventRole | undefined {
  return ROLES.get(type.provider)?.[type.id];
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
}

export function decodeMethodSource(payload: Uint8Array): MethodSource {
  const cursor = new ByteCursor(payload, "a MethodSource event");
  return {
    methodId: cursor.u64(),
    kind: cursor.u32(),
    tier: cursor.u32(),
    definedLine: cursor.u32(),
  };
}

export interface SessionStatus {
  readonly intervalMs: number;
  readonly clockStepMs: number;
  readonly interrupted: boolean;
  readonly callspec: string;
}

export function decodeSessionStatus(payload: Uint8Array): SessionStatus {
  const cursor = new ByteCursor(payload, "a SessionStatus event");
  const formatVersion = cursor.u32();
  if (formatVersion > FORMAT_VERSION) {
    throw unsupported("samplepoint format version", formatVersion, FORMAT_VERSION);
  }
  return {
    intervalMs: Number(cursor.u64()) / NS_PER_MS,
    clockStepMs: Number(cursor.u64()) / NS_PER_MS,
    interrupted: cursor.u32() !== 0,
    callspec: cursor.wideString(),
  };
}
