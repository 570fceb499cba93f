import { printable } from "../../base/text.js";
import { ByteCursor } from "./byte-cursor.js";
import { damagedTrace, TraceFormatError, unsupported } from "./errors.js";
import { GZIP_MAGIC, Unpacker } from "./gzip.js";
import { decodeHeader, HEADER_SIZE, type TraceHeader } from "./header.js";

const MAGIC = "Nettrace";
const SERIALIZER = "!FastSerialization.1";
const NETTRACE_VERSION = 4;
const BLOCK_VERSION = 2;
const BLOCK_ALIGNMENT = 4;

const TAG_NULL = 1;
const TAG_BEGIN_OBJECT = 5;
const TAG_END_OBJECT = 6;

// Far above what writers produce, so that a damaged length is an error and not an allocation.
const MAX_BLOCK_SIZE = 16 * 1024 * 1024;
const MAX_TYPE_NAME_LENGTH = 64;

/** `body` is valid only during the call. */
export type BlockListener = (name: string, body: Uint8Array, header: TraceHeader) => void;

export interface TraceEnd {
  readonly header: TraceHeader;
  /** The input stopped before the end marker. Every whole block before that was read. */
  readonly truncated: boolean;
  /** How many bytes follow the end marker. */
  readonly unreadBytes: number;
}

interface ObjectType {
  readonly name: string;
  readonly version: number;
  readonly minimumReaderVersion: number;
}

/** Whether a file that begins so is for a BlockReader, and not of some other kind. */
export function beginsAsTrace(bytes: Uint8Array): boolean {
  const head = String.fromCharCode(...bytes.subarray(0, MAGIC.length));
  return head.startsWith(MAGIC) || head.startsWith(GZIP_MAGIC);
}

/** Splits a .nettrace stream, gzipped or not, into its header and whole blocks. */
export class BlockReader {
  readonly #onBlock: BlockListener;
  readonly #input = new ChunkFeeder(this.#parseFile());
  /** Undefined until the first byte has come. */
  #entrance: ChunkFeeder | Unpacker | undefined;
  #header: TraceHeader | undefined;

  constructor(onBlock: BlockListener) {
    this.#onBlock = onBlock;
  }

  push(chunk: Uint8Array): void {
    if (chunk.length > 0) {
      this.#entrance ??=
        chunk[0] === GZIP_MAGIC.charCodeAt(0)
          ? new Unpacker((unpacked) => this.#input.push(unpacked))
          : this.#input;
      this.#entrance.push(chunk);
    }
  }

  finish(): TraceEnd {
    if (this.#header === undefined) {
      const isEmpty = this.#entrance === undefined;
      throw new TraceFormatError(
        isEmpty ? "the file is empty" : "the trace is cut short inside its file header",
      );
    }
    const { done, unreadBytes } = this.#input;
    return { header: this.#header, truncated: !done, unreadBytes };
  }

  *#parseFile(): Parser {
    yield* parseSignature();
    const header = yield* parseTraceObject();
    this.#header = header;

    for (let tag = yield* parseTag(); tag !== TAG_NULL; tag = yield* parseTag()) {
      if (tag !== TAG_BEGIN_OBJECT) {
        throw damagedTrace(`no block starts at byte ${this.#input.position - 1}`);
      }
      yield* this.#parseBlock(header);
    }
  }

  *#parseBlock(header: TraceHeader): Parser {
    const type = yield* parseObjectType();
    if (type.minimumReaderVersion > BLOCK_VERSION) {
      throw unsupported(`${type.name} version ${type.version}`, BLOCK_VERSION);
    }
    const size = yield* parseUint32();
    if (size > MAX_BLOCK_SIZE) {
      throw damagedTrace(`a block claims ${size} bytes, over the limit of ${MAX_BLOCK_SIZE}`);
    }
    const padding = (BLOCK_ALIGNMENT - (this.#input.position % BLOCK_ALIGNMENT)) % BLOCK_ALIGNMENT;
    yield padding;
    // The end tag comes with the body: it shows that the size was right before the body is used.
    const bodyAndEndTag = yield size + 1;
    if (bodyAndEndTag[size] !== TAG_END_OBJECT) {
      throw damagedTrace(`a block of ${size} bytes does not end where its size says`);
    }
    this.#onBlock(type.name, bodyAndEndTag.subarray(0, size), header);
  }
}

function* parseSignature(): Parser {
  const [firstByte] = yield 1;
  // Up to version 3, known as netperf, a file began with the serializer's name and its length.
  if (firstByte === SERIALIZER.length) {
    yield* expectText(`\0\0\0${SERIALIZER}`);
    throw unsupported("netperf (nettrace version 3 or earlier)", NETTRACE_VERSION);
  }
  if (firstByte === GZIP_MAGIC.charCodeAt(0)) {
    yield* expectText(GZIP_MAGIC.slice(1));
    throw new TraceFormatError("it is compressed with gzip twice; unpack it once");
  }
  if (firstByte !== MAGIC.charCodeAt(0)) {
    throw notATrace();
  }
  yield* expectText(MAGIC.slice(1));
  const serializerLength = yield* parseUint32();
  // From version 6 on, a zero and the version stand where the serializer's name was.
  if (serializerLength === 0) {
    throw unsupported(`nettrace version ${yield* parseUint32()}`, NETTRACE_VERSION);
  }
  if (serializerLength !== SERIALIZER.length) {
    throw notATrace();
  }
  yield* expectText(SERIALIZER);
}

function* parseTraceObject(): Parser<TraceHeader> {
  yield* expectTag(TAG_BEGIN_OBJECT);
  const type = yield* parseObjectType();
  if (type.name !== "Trace") {
    throw damagedTrace(`it opens with "${type.name}", not with a Trace object`);
  }
  if (type.version !== NETTRACE_VERSION) {
    throw unsupported(`nettrace version ${type.version}`, NETTRACE_VERSION);
  }
  const header = decodeHeader(yield HEADER_SIZE);
  yield* expectTag(TAG_END_OBJECT);
  return header;
}

function* parseObjectType(): Parser<ObjectType> {
  yield* expectTag(TAG_BEGIN_OBJECT);
  yield* expectTag(TAG_NULL);
  const version = yield* parseUint32();
  const minimumReaderVersion = yield* parseUint32();
  const nameLength = yield* parseUint32();
  if (nameLength > MAX_TYPE_NAME_LENGTH) {
    throw damagedTrace(`a block's name claims ${nameLength} bytes`);
  }
  const name = printable(String.fromCharCode(...(yield nameLength)));
  yield* expectTag(TAG_END_OBJECT);
  return { name, version, minimumReaderVersion };
}

/** Goes byte by byte, which tells a short file of another kind from a trace that was cut. */
function* expectText(text: string): Parser {
  for (const character of text) {
    const [byte] = yield 1;
    if (byte !== character.charCodeAt(0)) {
      throw notATrace();
    }
  }
}

function* expectTag(expected: number): Parser {
  const tag = yield* parseTag();
  if (tag !== expected) {
    throw damagedTrace(`an object has tag ${tag} where ${expected} belongs`);
  }
}

function* parseTag(): Parser<number> {
  return new ByteCursor(yield 1, "a tag").u8();
}

function* parseUint32(): Parser<number> {
  return new ByteCursor(yield 4, "a number").u32();
}

function notATrace(): TraceFormatError {
  return new TraceFormatError("not a .nettrace file (it lacks the Nettrace signature)");
}

/** A parser written as straight-line code: it yields a byte count and is resumed with those bytes. */
export type Parser<Result = void> = Generator<number, Result, Uint8Array>;

/** Runs a parser on input that arrives in chunks of any size, holding only its current request. */
class ChunkFeeder {
  readonly #parser: Parser;
  #request: IteratorResult<number, void>;
  /** Collects a request that spans chunks. */
  #partial: Uint8Array | undefined;
  #partialLength = 0;
  #position = 0;
  #unreadBytes = 0;

  constructor(parser: Parser) {
    this.#parser = parser;
    this.#request = parser.next();
  }

  /** Whether the parser has returned. */
  get done(): boolean {
    return this.#request.done === true;
  }

  /** How many bytes the parser has been given. */
  get position(): number {
    return this.#position;
  }

  /** How many bytes came after the parser had returned. */
  get unreadBytes(): number {
    return this.#unreadBytes;
  }

  push(chunk: Uint8Array): void {
    let rest = chunk;
    while (!this.#request.done) {
      const wanted = this.#request.value;
      const piece = rest.subarray(0, wanted - this.#partialLength);
      rest = rest.subarray(piece.length);

      const whole = piece.length === wanted ? piece : this.#collect(piece, wanted);
      if (whole === undefined) {
        return;
      }
      this.#partial = undefined;
      this.#partialLength = 0;
      this.#position += wanted;
      this.#request = this.#parser.next(whole);
    }
    this.#unreadBytes += rest.length;
  }

  #collect(piece: Uint8Array, wanted: number): Uint8Array | undefined {
    this.#partial ??= new Uint8Array(wanted);
    this.#partial.set(piece, this.#partialLength);
    this.#partialLength += piece.length;
    return this.#partialLength === wanted ? this.#partial : undefined;
  }
}
