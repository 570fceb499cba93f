import { EventReader, type AddressStack, type RawEvent } from "./event-reader.js";
import { decodeFields, type FieldValue } from "./fields.js";
import { ticksToMs, type TraceHeader } from "./header.js";

export interface TraceEvent {
  readonly provider: string;
  readonly id: number;
  readonly name: string;
  readonly version: number;
  readonly keywords: bigint;
  readonly level: number;
  /** In ticks of the trace's clock. */
  readonly timestamp: bigint;
  /** Since the start of the trace. */
  readonly timeMs: number;
  readonly threadId: number;
  readonly stack: AddressStack;
  readonly payload: Uint8Array;
  /** 64-bit integers are bigints. */
  readonly fields: Readonly<Record<string, FieldValue>>;
}

/** Every event of a trace, decoded, in file order. For large files, use an EventReader. */
export function readEvents(bytes: Uint8Array): TraceEvent[] {
  const events: RawEvent[] = [];
  const reader = new EventReader((event) => events.push(event));
  reader.push(bytes);
  const { header } = reader.finish();
  return events.map((event) => decodeEvent(event, header));
}

function decodeEvent(event: RawEvent, header: TraceHeader): TraceEvent {
  const { type, ticks, threadId, stack, payload } = event;
  const { provider, id, name, version, keywords, level } = type;
  return {
    provider,
    id,
    name,
    version,
    keywords,
    level,
    timestamp: header.startTicks + BigInt(ticks),
    timeMs: ticksToMs(ticks, header),
    threadId,
    stack,
    payload,
    fields: decodeFields(type, payload),
  };
}
