import { ByteCursor } from "./byte-cursor.js";
import { roleOf, type EventRole } from "./known-events.js";

/** What a metadata record says about every event that refers to it. */
export interface EventType {
  readonly provider: string;
  readonly id: number;
  /** Empty for the .NET runtime's events, which go by provider and id. */
  readonly name: string;
  /** Undefined for an event that plays no part in a profile. */
  readonly role: EventRole | undefined;
  readonly keywords: bigint;
  readonly version: number;
  readonly level: number;
  /** Left encoded, so that an event nobody asks about cannot make a trace unreadable. */
  readonly fieldDescriptions: Uint8Array;
}

export function decodeMetadata(payload: Uint8Array): { metadataId: number; type: EventType } {
  const cursor = new ByteCursor(payload, "an event's metadata");
  const metadataId = cursor.u32();
  const provider = cursor.wideString();
  const id = cursor.u32();
  const name = cursor.wideString();
  return {
    metadataId,
    type: {
      provider,
      id,
      name,
      role: roleOf(provider, id, name),
      keywords: cursor.u64(),
      version: cursor.u32(),
      level: cursor.u32(),
      fieldDescriptions: Uint8Array.from(cursor.bytes(cursor.remaining)),
    },
  };
}
