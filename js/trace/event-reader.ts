import { BlockReader, type TraceEnd } from "./block-reader.js";
import { ByteCursor } from "./byte-cursor.js";
import { damagedTrace } from "./errors.js";
import type { TraceHeader } from "./header.js";
import { LossCounter } from "./loss-counter.js";
import { decodeMetadata, type EventType } from "./metadata.js";
import { forEachRecord } from "./records.js";

/** Code addresses, leaf first. Events that share a stack id share the array. */
export type AddressStack = readonly number[];

const NO_STACK: AddressStack = [];

export interface RawEvent {
  readonly type: EventType;
  /** In ticks of the trace's clock; the header says how to read them. */
  readonly timestamp: bigint;
  readonly threadId: number;
  readonly stack: AddressStack;
  /** A view of the input, valid for as long as the pushed chunk is. */
  readonly payload: Uint8Array;
}

export interface TraceTotals extends TraceEnd {
  readonly events: number;
  readonly lostEvents: number;
}

/** Turns a .nettrace stream into events, in file order, without keeping any. */
export class EventReader {
  readonly #onEvent: (event: RawEvent) => void;
  readonly #blocks = new BlockReader((name, body, header) => this.#readBlock(name, body, header));
  readonly #types = new Map<number, EventType>();
  readonly #stacks = new Map<number, AddressStack>();
  readonly #losses = new LossCounter();
  #events = 0;

  constructor(onEvent: (event: RawEvent) => void) {
    this.#onEvent = onEvent;
  }

  /** Takes the next bytes of the file. Throws a TraceFormatError as soon as they prove wrong. */
  push(chunk: Uint8Array): void {
    this.#blocks.push(chunk);
  }

  finish(): TraceTotals {
    return { ...this.#blocks.finish(), events: this.#events, lostEvents: this.#losses.lostEvents };
  }

  #readBlock(name: string, body: Uint8Array, header: TraceHeader): void {
    switch (name) {
      case "MetadataBlock":
        return this.#readMetadata(body);
      case "StackBlock":
        return this.#readStacks(body, header.pointerSize);
      case "EventBlock":
        return this.#readEvents(body);
      case "SPBlock":
        return this.#readSequencePoint(body);
      default:
        throw damagedTrace(`"${name}" is not a kind of block`);
    }
  }

  #readMetadata(body: Uint8Array): void {
    forEachRecord(body, (_header, payload) => {
      const { metadataId, type } = decodeMetadata(payload);
      if (this.#types.has(metadataId)) {
        throw damagedTrace(`metadata id ${metadataId} is defined twice`);
      }
      this.#types.set(metadataId, type);
    });
  }

  #readStacks(body: Uint8Array, pointerSize: number): void {
    const cursor = new ByteCursor(body, "a block of stacks");
    const firstId = cursor.u32();
    const count = cursor.u32();
    for (let index = 0; index < count; index++) {
      this.#stacks.set(firstId + index, decodeStack(cursor, pointerSize));
    }
  }

  #readEvents(body: Uint8Array): void {
    forEachRecord(body, (header, payload) => {
      const type = this.#types.get(header.metadataId);
      if (type === undefined) {
        throw damagedTrace(`an event uses metadata id ${header.metadataId}, which is not defined`);
      }
      this.#events++;
      this.#losses.noteEvent(header.captureThreadId, header.sequenceNumber);
      this.#onEvent({
        type,
        timestamp: header.timestamp,
        threadId: header.threadId,
        stack: this.#stacks.get(header.stackId) ?? NO_STACK,
        payload,
      });
    });
  }

  #readSequencePoint(body: Uint8Array): void {
    const cursor = new ByteCursor(body, "a sequence point");
    cursor.u64(); // timestamp
    const threadCount = cursor.u32();
    for (let index = 0; index < threadCount; index++) {
      this.#losses.noteNumbersUsed(Number(cursor.u64()), cursor.u32());
    }
    this.#stacks.clear();
  }
}

function decodeStack(cursor: ByteCursor, pointerSize: number): AddressStack {
  const size = cursor.u32();
  if (size % pointerSize !== 0) {
    throw damagedTrace(`a stack of ${size} bytes is not a whole number of addresses`);
  }
  const addresses: number[] = [];
  while (addresses.length < size / pointerSize) {
    // User-space addresses need at most 48 bits, so a double holds them exactly.
    addresses.push(pointerSize === 4 ? cursor.u32() : Number(cursor.u64()));
  }
  return addresses;
}
