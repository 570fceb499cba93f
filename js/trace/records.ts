import { ByteCursor } from "./byte-cursor.js";
import { TraceFormatError } from "./errors.js";

const BLOCK_HAS_COMPRESSED_HEADERS = 0x01;
const SIZE_AND_FLAGS_LENGTH = 4;
const GUID_SIZE = 16;

const HAS_METADATA_ID = 0x01;
const HAS_SEQUENCE = 0x02;
const HAS_THREAD_ID = 0x04;
const HAS_STACK_ID = 0x08;
const HAS_ACTIVITY_ID = 0x10;
const HAS_RELATED_ACTIVITY_ID = 0x20;
const HAS_PAYLOAD_SIZE = 0x80;

/** What precedes each payload. In the file, a field that is left out keeps its previous value. */
export interface RecordHeader {
  metadataId: number;
  sequenceNumber: number;
  captureThreadId: number;
  threadId: number;
  stackId: number;
  timestamp: bigint;
  payloadSize: number;
}

/** Visits the records of an event or metadata block. One header object serves them all. */
export function forEachRecord(
  block: Uint8Array,
  visit: (header: Readonly<RecordHeader>, payload: Uint8Array) => void,
): void {
  const cursor = new ByteCursor(block, "a block of events");
  skipBlockHeader(cursor);

  const header: RecordHeader = {
    metadataId: 0,
    sequenceNumber: 0,
    captureThreadId: 0,
    threadId: 0,
    stackId: 0,
    timestamp: 0n,
    payloadSize: 0,
  };
  while (cursor.remaining > 0) {
    advanceHeader(header, cursor);
    visit(header, cursor.bytes(header.payloadSize));
  }
}

function skipBlockHeader(cursor: ByteCursor): void {
  const size = cursor.u16();
  const flags = cursor.u16();
  cursor.skip(size - SIZE_AND_FLAGS_LENGTH);
  if ((flags & BLOCK_HAS_COMPRESSED_HEADERS) === 0) {
    throw new TraceFormatError("events with uncompressed headers are not supported");
  }
}

function advanceHeader(header: RecordHeader, cursor: ByteCursor): void {
  const flags = cursor.u8();
  if (flags & HAS_METADATA_ID) {
    header.metadataId = cursor.varUint32();
  }
  if (flags & HAS_SEQUENCE) {
    header.sequenceNumber += cursor.varUint32();
    header.captureThreadId = Number(cursor.varUint64());
    cursor.varUint32(); // processor number
  }
  header.sequenceNumber = (header.sequenceNumber + 1) >>> 0;
  if (flags & HAS_THREAD_ID) {
    header.threadId = Number(cursor.varUint64());
  }
  if (flags & HAS_STACK_ID) {
    header.stackId = cursor.varUint32();
  }
  // .NET steps back in time, between threads, by letting the sum wrap.
  header.timestamp = BigInt.asUintN(64, header.timestamp + cursor.varUint64());
  if (flags & HAS_ACTIVITY_ID) {
    cursor.skip(GUID_SIZE);
  }
  if (flags & HAS_RELATED_ACTIVITY_ID) {
    cursor.skip(GUID_SIZE);
  }
  if (flags & HAS_PAYLOAD_SIZE) {
    header.payloadSize = cursor.varUint32();
  }
}
