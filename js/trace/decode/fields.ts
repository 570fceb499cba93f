import { ByteCursor } from "./byte-cursor.js";
import type { EventType } from "./metadata.js";

export type FieldValue = number | bigint | string;

const STRUCT = 1;
const MAX_DEPTH = 8;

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

/**
 * An event's fields by name, up to the first whose type, and so whose size, is not known. Those of
 * a struct count as the event's own.
 */
export function decodeFields(type: EventType, payload: Uint8Array): Record<string, FieldValue> {
  const descriptions = new ByteCursor(type.fieldDescriptions, "an event's metadata");
  const values = new ByteCursor(payload, "an event");
  const fields: [string, FieldValue][] = [];

  function readAll(depth: number): boolean {
    for (let left = descriptions.u32(); left > 0; left--) {
      const typeCode = descriptions.u32();
      const readValue = FIELD_READERS.get(typeCode);
      if (readValue !== undefined) {
        fields.push([descriptions.wideString(), readValue(values)]);
      } else if (typeCode === STRUCT && depth < MAX_DEPTH && readAll(depth + 1)) {
        descriptions.wideString(); // the struct's own name
      } else {
        return false;
      }
    }
    return true;
  }

  if (descriptions.remaining > 0) {
    readAll(0);
  }
  return Object.fromEntries(fields);
}
