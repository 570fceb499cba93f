// V8's code events give a function's name and index, but not its module, and the versions of a Lua
// function may share both. So each name gets its module's in front, which the addon takes off.
import { ByteCursor } from "../trace/decode/byte-cursor.js";

const HEADER_SIZE = 8;
const CUSTOM_SECTION = 0;
const NAMES_OF_MODULE = 0;
const NAMES_OF_FUNCTIONS = 1;
const SPACE = 0x20;

export interface TaggedModule {
  /** As in `lua-7`. */
  readonly name: string;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

function leb128(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...leb128(value >>> 7)];
}

function sized(...parts: (number[] | Uint8Array)[]): Uint8Array {
  const body = Buffer.concat(parts.map((part) => new Uint8Array(part)));
  return Buffer.concat([new Uint8Array(leb128(body.length)), body]);
}

function readSized(cursor: ByteCursor): Uint8Array {
  return cursor.bytes(cursor.varUint32());
}

/** Goes to the contents of the next section or subsection that has this id. */
function enter(cursor: ByteCursor, id: number): number {
  while (cursor.u8() !== id) {
    readSized(cursor);
  }
  const sizeOffset = cursor.offset;
  cursor.varUint32();
  return sizeOffset;
}

/** Takes one of the jiterpreter's modules, whose last and only custom section has the names. */
export function tagFunctionNames(module: Uint8Array): TaggedModule {
  const cursor = new ByteCursor(module, "a generated module");
  cursor.skip(HEADER_SIZE);
  const sizeOffset = enter(cursor, CUSTOM_SECTION);
  const contentsOffset = cursor.offset;
  readSized(cursor); // "name"
  enter(cursor, NAMES_OF_MODULE);
  const name = readSized(cursor);
  const functionsOffset = enter(cursor, NAMES_OF_FUNCTIONS);

  const count = cursor.varUint32();
  const entries = Array.from({ length: count }, () => [
    leb128(cursor.varUint32()),
    sized(name, [SPACE], readSized(cursor)),
  ]);
  const functions = sized(leb128(count), ...entries.flat());
  const section = sized(module.subarray(contentsOffset, functionsOffset), functions);
  return {
    name: Buffer.from(name).toString(),
    bytes: Buffer.concat([module.subarray(0, sizeOffset), section]),
  };
}
