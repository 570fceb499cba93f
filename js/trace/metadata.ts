import { ByteCursor } from "./byte-cursor.js";

/** What a metadata record says about every event that refers to it. */
export interface EventType {
  readonly provider: string;
  readonly id: number;
  /** Empty for the .NET runtime's events, which go by provider and id. */
  readonly name: string;
  readonly keywords: bigint;
  readonly version: number;
  readonly level: number;
  /** Left encoded, so that an event nobody asks about cannot make a trace unreadable. */
  readonly fieldDescriptions: Uint8Array;
}

export function decodeMetadata(payload: Uint8Array): { metadataId: number; type: EventType } {
  const cursor = new ByteCursor(payload, "an event's metadata");
  return {
    metadataId: cursor.u32(),
    type: {
      provider: cursor.wideString(),
      id: cursor.u32(),
      name: cursor.wideString(),
      keywords: cursor.u64(),
      version: cursor.u32(),
      level: cursor.u32(),
      fieldDescriptions: Uint8Array.from(cursor.bytes(cursor.remaining)),
    },
  };
}
