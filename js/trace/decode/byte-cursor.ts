import { getOrInsert } from "../../base/maps.js";
import { damagedTrace } from "./errors.js";

// A name may begin with U+FEFF, which the default decoder would swallow.
const utf16 = new TextDecoder("utf-16le", { ignoreBOM: true });

const MAX_VAR_UINT32_BYTES = 5;
const MAX_VAR_UINT64_BYTES = 10;
/** 49 bits, which a double holds exactly. */
const MAX_SHORT_VAR_UINT_BYTES = 7;

/** Most cursors read one small payload, and would take longer to make a view than to use it. */
const viewsByBuffer = new WeakMap<ArrayBufferLike, DataView>();

/** Reads little-endian values from the front of some bytes, and never past their end. */
export class ByteCursor {
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  /** Of the bytes, in the view. */
  readonly #base: number;
  readonly #subject: string;
  #offset = 0;

  /** `subject` names the bytes in errors, as in "a stack block". */
  constructor(bytes: Uint8Array, subject: string) {
    this.#bytes = bytes;
    const { buffer } = bytes;
    this.#view = getOrInsert(viewsByBuffer, buffer, () => new DataView(buffer));
    this.#base = bytes.byteOffset;
    this.#subject = subject;
  }

  get offset(): number {
    return this.#offset;
  }

  get remaining(): number {
    return this.#bytes.length - this.#offset;
  }

  skip(length: number): void {
    this.#advance(length);
  }

  /** A view of the next bytes, not a copy. */
  bytes(length: number): Uint8Array {
    const start = this.#advance(length);
    return this.#bytes.subarray(start, start + length);
  }

  u8(): number {
    return this.#view.getUint8(this.#base + this.#advance(1));
  }

  u16(): number {
    return this.#view.getUint16(this.#base + this.#advance(2), true);
  }

  i32(): number {
    return this.#view.getInt32(this.#base + this.#advance(4), true);
  }

  u32(): number {
    return this.#view.getUint32(this.#base + this.#advance(4), true);
  }

  i64(): bigint {
    return this.#view.getBigInt64(this.#base + this.#advance(8), true);
  }

  u64(): bigint {
    return this.#view.getBigUint64(this.#base + this.#advance(8), true);
  }

  f32(): number {
    return this.#view.getFloat32(this.#base + this.#advance(4), true);
  }

  f64(): number {
    return this.#view.getFloat64(this.#base + this.#advance(8), true);
  }

  /** Unsigned LEB128. */
  varUint32(): number {
    let value = 0;
    for (let index = 0; index < MAX_VAR_UINT32_BYTES; index++) {
      const byte = this.u8();
      value |= (byte & 0x7f) << (7 * index);
      if (byte < 0x80) {
        return value >>> 0;
      }
    }
    throw damagedTrace(`a number in ${this.#subject} has too many digits`);
  }

  /** Unsigned LEB128. */
  varUint64(): bigint {
    let value = 0n;
    for (let index = 0; index < MAX_VAR_UINT64_BYTES; index++) {
      const byte = this.u8();
      value |= BigInt(byte & 0x7f) << BigInt(7 * index);
      if (byte < 0x80) {
        return value;
      }
    }
    throw damagedTrace(`a number in ${this.#subject} has too many digits`);
  }

  /** Unsigned LEB128 without the cost of a bigint. For a long number, reads nothing. */
  shortVarUint(): number | undefined {
    let value = 0;
    for (let index = 0, scale = 1; index < MAX_SHORT_VAR_UINT_BYTES; index++, scale *= 0x80) {
      const byte = this.u8();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) {
        return value;
      }
    }
    this.#offset -= MAX_SHORT_VAR_UINT_BYTES;
    return undefined;
  }

  /** UTF-16 up to a zero unit. */
  wideString(): string {
    const start = this.#offset;
    let end = start;
    while (this.u16() !== 0) {
      end = this.#offset;
    }
    return utf16.decode(this.#bytes.subarray(start, end));
  }

  #advance(length: number): number {
    if (length < 0 || length > this.remaining) {
      throw damagedTrace(`a length or count in ${this.#subject} does not fit its size`);
    }
    const start = this.#offset;
    this.#offset += length;
    return start;
  }
}
