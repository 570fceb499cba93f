import { getOrInsert } from "../../base/maps.js";
import { BlockReader, type TraceEnd } from "./block-reader.js";
import { ByteCursor } from "./byte-cursor.js";
import { damagedTrace } from "./errors.js";
import type { TraceHeader } from "./header.js";
import { decodeMetadata, type EventType } from "./metadata.js";
import { forEachRecord, type RecordHeader } from "./records.js";

/** Code addresses, leaf first. */
export type AddressStack = readonly number[];

/** One for each stack that the file defines, shared by the events that have its id. */
export class DefinedStack {
  /** A note of the call tree's, which goes when the stack does. A WeakMap of them is far slower. */
  node: number | undefined;
  /** It holds, in place of each address, that frame's column. */
  columns: DefinedStack | undefined;

  readonly depth: number;
  /** Those of a whole block. An array for each stack would be most of the collector's work. */
  readonly #all: ArrayLike<number>;
  readonly #start: number;

  constructor(all: ArrayLike<number>, start = 0, depth = all.length) {
    this.#all = all;
    this.#start = start;
    this.depth = depth;
  }

  get addresses(): AddressStack {
    const addresses = [];
    for (let index = 0; index < this.depth; index++) {
      addresses.push(this.addressAt(index));
    }
    return addresses;
  }

  /** From the leaf. */
  addressAt(index: number): number {
    return this.#all[this.#start + index] ?? 0;
  }
}

export class RawEvent {
  readonly type: EventType;
  readonly definedStack: DefinedStack;
  readonly threadId: number;
  /** Since the start of the trace. The header says how long a tick is. */
  readonly ticks: number;
  readonly #block: Uint8Array;
  readonly #payloadOffset: number;
  readonly #payloadSize: number;

  constructor(type: EventType, stack: DefinedStack, record: RecordHeader, block: Uint8Array) {
    this.type = type;
    this.definedStack = stack;
    this.threadId = record.threadId;
    this.ticks = record.ticks;
    this.#block = block;
    this.#payloadOffset = record.payloadOffset;
    this.#payloadSize = record.payloadSize;
  }

  get stack(): AddressStack {
    return this.definedStack.addresses;
  }

  /** A view of the input, valid for as long as the pushed chunk is. Most events never need it. */
  get payload(): Uint8Array {
    return this.#block.subarray(this.#payloadOffset, this.#payloadOffset + this.#payloadSize);
  }
}

export type EventListener = (event: RawEvent, header: TraceHeader) => void;

/** `record` is valid only during the call. */
export type SampleListener = (
  record: Readonly<Pick<RecordHeader, "threadId" | "ticks">>,
  stack: DefinedStack,
  header: TraceHeader,
) => void;

export interface TraceTotals extends TraceEnd {
  readonly events: number;
  readonly lostEvents: number;
}

/** Turns a .nettrace stream into events, in file order, without keeping any. */
export class EventReader {
  readonly #onEvent: EventListener;
  readonly #onSample: SampleListener | undefined;
  readonly #blocks = new BlockReader((name, body, header) => this.#readBlock(name, body, header));
  readonly #types = new Map<number, EventType>();
  /** By id. */
  #stacks: DefinedStack[] = [];
  readonly #noStack = new DefinedStack([]);
  readonly #losses = new LossCounter();
  #events = 0;

  /** With `onSample`, samples go there, and no event is made for each. */
  constructor(onEvent: EventListener, onSample?: SampleListener) {
    this.#onSample = onSample;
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
        return this.#readEvents(body, header);
      case "SPBlock":
        return this.#readSequencePoint(body);
      default:
        throw damagedTrace(`"${name}" is not a kind of block`);
    }
  }

  #readMetadata(body: Uint8Array): void {
    forEachRecord(body, ({ payloadOffset, payloadSize }) => {
      const payload = body.subarray(payloadOffset, payloadOffset + payloadSize);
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
    // User-space addresses need at most 48 bits, so a double holds them exactly.
    const all = new (pointerSize === 4 ? Uint32Array : Float64Array)(
      Math.floor(body.length / pointerSize),
    );
    for (let index = 0, end = 0; index < count; index++) {
      const depth = readDepth(cursor, pointerSize);
      const start = end;
      for (let left = depth; left > 0; left--) {
        all[end++] = pointerSize === 4 ? cursor.u32() : Number(cursor.u64());
      }
      // A stack's columns are the next stack, behind a 0.
      const previous = this.#stacks[firstId + index - 1];
      if (all[start] === 0 && previous?.depth === depth - 1) {
        previous.columns = new DefinedStack(all, start + 1, previous.depth);
      }
      this.#stacks[firstId + index] = new DefinedStack(all, start, depth);
    }
  }

  #readEvents(body: Uint8Array, header: TraceHeader): void {
    const visit = (record: RecordHeader): void => {
      const type = this.#types.get(record.metadataId);
      if (type === undefined) {
        throw damagedTrace(`an event uses metadata id ${record.metadataId}, which is not defined`);
      }
      this.#events++;
      this.#losses.noteEvent(record.captureThreadId, record.sequenceNumber);
      const stack = this.#stacks[record.stackId] ?? this.#noStack;
      if (type.role === "sample" && this.#onSample !== undefined) {
        this.#onSample(record, stack, header);
      } else {
        this.#onEvent(new RawEvent(type, stack, record, body), header);
      }
    };
    forEachRecord(body, visit, header.startTicks);
  }

  #readSequencePoint(body: Uint8Array): void {
    const cursor = new ByteCursor(body, "a sequence point");
    cursor.u64(); // timestamp
    const threadCount = cursor.u32();
    for (let index = 0; index < threadCount; index++) {
      this.#losses.noteNumbersUsed(Number(cursor.u64()), cursor.u32());
    }
    this.#stacks = [];
  }
}

function readDepth(cursor: ByteCursor, pointerSize: number): number {
  const size = cursor.u32();
  if (size % pointerSize !== 0) {
    throw damagedTrace(`a stack of ${size} bytes is not a whole number of addresses`);
  }
  return size / pointerSize;
}

interface CaptureThread {
  readonly id: number;
  lastNumber: number;
}

/** Counts the events missing from each capture thread's run of sequence numbers. */
class LossCounter {
  readonly #threads = new Map<number, CaptureThread>();
  /** Spares most events a look-up. */
  #recent: CaptureThread | undefined;
  #lostEvents = 0;

  get lostEvents(): number {
    return this.#lostEvents;
  }

  noteEvent(captureThreadId: number, sequenceNumber: number): void {
    this.noteNumbersUsed(captureThreadId, sequenceNumber - 1);
    this.#threadOf(captureThreadId).lastNumber = sequenceNumber;
  }

  /** The thread has numbered its events up to `lastNumber`, whether or not they were kept. */
  noteNumbersUsed(captureThreadId: number, lastNumber: number): void {
    const thread = this.#threadOf(captureThreadId);
    // Signed 32-bit, since numbers wrap, and start over in a segment or for a reused thread id.
    const gap = (lastNumber - thread.lastNumber) | 0;
    if (gap > 0) {
      this.#lostEvents += gap;
      thread.lastNumber = lastNumber;
    }
  }

  #threadOf(id: number): CaptureThread {
    if (this.#recent?.id !== id) {
      this.#recent = getOrInsert(this.#threads, id, () => ({ id, lastNumber: 0 }));
    }
    return this.#recent;
  }
}
