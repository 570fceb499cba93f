import { damagedTrace } from "./errors.js";

// A name may begin with U+FEFF, which the default decoder would swallow.
const utf16 = new TextDecoder("utf-16le", { ignoreBOM: true });

const MAX_VAR_UINT32_BYTES = 5;
const MAX_VAR_UINT64_BYTES = 10;
/** 49 bits, which a double holds exactly. */
const MAX_SHORT_VAR_UINT_BYTES = 7;

/** Reads little-endian values from the front of some bytes, and never past their end. */
export class ByteCursor {
  readonly #bytes: Uint8Array;
  #madeView: DataView | undefined;
  readonly #subject: string;
  #offset = 0;

  /** `subject` names the bytes in errors, as in "a stack block". */
  constructor(bytes: Uint8Array, subject: string) {
    this.#bytes = bytes;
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
    return this.#bytes[this.#advance(1)] ?? 0;
  }

  u16(): number {
    const at = this.#advance(2);
    return (this.#bytes[at] ?? 0) | ((this.#bytes[at + 1] ?? 0) << 8);
  }

  i32(): number {
    return this.u16() | (this.u16() << 16);
  }

  u32(): number {
    return this.i32() >>> 0;
  }

  i64(): bigint {
    return this.#view.getBigInt64(this.#advance(8), true);
  }

  u64(): bigint {
    return this.#view.getBigUint64(this.#advance(8), true);
  }

  f32(): number {
    return this.#view.getFloat32(this.#advance(4), true);
  }

  f64(): number {
    return this.#view.getFloat64(this.#advance(8), true);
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
    return end === start ? "" : utf16.decode(this.#bytes.subarray(start, end));
  }

  /** Most cursors read one small payload, and would take longer to make a view than to use it. */
  get #view(): DataView {
    const bytes = this.#bytes;
    return (this.#madeView ??= new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength));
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
