import { ByteCursor } from "./byte-cursor.js";
import type { EventType } from "./metadata.js";

export type FieldValue = number | bigint | string;

/** Keyed by System.TypeCode. */
const FIELD_READERS = new Map<number, (payload: ByteCursor) => FieldValue>([
  [9, (payload) => payload.i32()],
  [10, (payload) => payload.u32()],
  [11, (payload) => payload.i64()],
  [12, (payload) => payload.u64()],
  [13, (payload) => payload.f32()],
  [14, (payload) => payload.f64()],
  [18, (payload) => payload.wideString()],
]);

/** An event's fields by name, up to the first whose type, and so whose size, is not known. */
export function decodeFields(type: EventType, payload: Uint8Array): Record<string, FieldValue> {
  const descriptions = new ByteCursor(type.fieldDescriptions, "an event's metadata");
  const values = new ByteCursor(payload, "an event");
  const fields: [string, FieldValue][] = [];

  const count = descriptions.remaining === 0 ? 0 : descriptions.u32();
  while (fields.length < count) {
    const readValue = FIELD_READERS.get(descriptions.u32());
    if (readValue === undefined) {
      break;
    }
    fields.push([descriptions.wideString(), readValue(values)]);
  }
  return Object.fromEntries(fields);
}
