import { ByteCursor } from "./byte-cursor.js";
import { damagedTrace } from "./errors.js";

export const HEADER_SIZE = 48;

/** The `Trace` object that opens a file. */
export interface TraceHeader {
  /** The calendar's time at `startTicks`, in ms since 1970. Null if the writer had no calendar. */
  readonly startEpochMs: number | null;
  readonly startTicks: bigint;
  readonly ticksPerSecond: number;
  readonly pointerSize: 4 | 8;
  readonly processId: number;
  readonly intervalNs: number;
}

export function decodeHeader(bytes: Uint8Array): TraceHeader {
  const cursor = new ByteCursor(bytes, "the file header");
  const startEpochMs = readCalendarTime(cursor);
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
  return { startEpochMs, startTicks, ticksPerSecond, pointerSize, processId, intervalNs };
}

/** Windows' SYSTEMTIME, in UTC. */
function readCalendarTime(cursor: ByteCursor): number | null {
  const [year, month] = [cursor.u16(), cursor.u16()];
  cursor.u16(); // day of the week
  const dayToMillisecond = Array.from({ length: 5 }, () => cursor.u16());
  return month === 0 ? null : Date.UTC(year, month - 1, ...dayToMillisecond);
}

export function ticksToMs(ticks: number, header: TraceHeader): number {
  return ticks / (header.ticksPerSecond / 1000);
}
