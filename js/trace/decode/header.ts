import { ByteCursor } from "./byte-cursor.js";
import { damagedTrace } from "./errors.js";

export const HEADER_SIZE = 48;
const CALENDAR_TIME_SIZE = 16;

/** The `Trace` object that opens a file. */
export interface TraceHeader {
  readonly startTicks: bigint;
  readonly ticksPerSecond: number;
  readonly pointerSize: 4 | 8;
  readonly processId: number;
  readonly intervalNs: number;
}

export function decodeHeader(bytes: Uint8Array): TraceHeader {
  const cursor = new ByteCursor(bytes, "the file header");
  cursor.skip(CALENDAR_TIME_SIZE);
  const startTicks = cursor.u64();
  const ticksPerSecond = Number(cursor.u64());
  const pointerSize = cursor.u32();
  const processId = cursor.u32();
  cursor.u32(); // processor count
  const intervalNs = cursor.u32();

  if (ticksPerSecond === 0) {
    throw damagedTrace("its clock has 0 ticks per second");
  }
  if (pointerSize !== 4 && pointerSize !== 8) {
    throw damagedTrace(`its pointer size is ${pointerSize}, not 4 or 8`);
  }
  return { startTicks, ticksPerSecond, pointerSize, processId, intervalNs };
}

export function ticksToMs(ticks: number, header: TraceHeader): number {
  return ticks / (header.ticksPerSecond / 1000);
}
