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
  /** Since the start of the trace. */
  ticks: number;
  /** From the start of the block. */
  payloadOffset: number;
  payloadSize: number;
}

/** Visits the records of an event or metadata block. One header object serves them all. */
export function forEachRecord(
  block: Uint8Array,
  visit: (header: Readonly<RecordHeader>) => void,
  startTicks = 0n,
): void {
  const cursor = new ByteCursor(block, "a block of events");
  skipBlockHeader(cursor);

  const header: RecordHeader = {
    metadataId: 0,
    sequenceNumber: 0,
    captureThreadId: 0,
    threadId: 0,
    stackId: 0,
    ticks: 0,
    payloadOffset: 0,
    payloadSize: 0,
  };
  // The first record's stamp is a reading of the clock, and the others' are steps from there.
  for (let origin: bigint | undefined = startTicks; cursor.remaining > 0; origin = undefined) {
    advanceHeader(header, cursor, origin);
    header.payloadOffset = cursor.offset;
    cursor.skip(header.payloadSize);
    visit(header);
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

function advanceHeader(header: RecordHeader, cursor: ByteCursor, origin: bigint | undefined): void {
  const flags = cursor.u8();
  if (flags & HAS_METADATA_ID) {
    header.metadataId = cursor.varUint32();
  }
  if (flags & HAS_SEQUENCE) {
    header.sequenceNumber += cursor.varUint32();
    header.captureThreadId = readThreadId(cursor);
    cursor.varUint32(); // processor number
  }
  header.sequenceNumber = (header.sequenceNumber + 1) >>> 0;
  if (flags & HAS_THREAD_ID) {
    header.threadId = readThreadId(cursor);
  }
  if (flags & HAS_STACK_ID) {
    header.stackId = cursor.varUint32();
  }
  header.ticks += readTickStep(cursor, origin);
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

function readThreadId(cursor: ByteCursor): number {
  return cursor.shortVarUint() ?? Number(cursor.varUint64());
}

function readTickStep(cursor: ByteCursor, origin: bigint | undefined): number {
  const shortStep = origin === undefined ? cursor.shortVarUint() : undefined;
  // Signed, because .NET steps back in time, between threads, by letting the sum wrap.
  return shortStep ?? Number(BigInt.asIntN(64, cursor.varUint64() - (origin ?? 0n)));
}
