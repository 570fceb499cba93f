// A long list of whole numbers as text, which JSON carries far faster than it does an array.
//
// A number is doubled, and if it is negative made odd, and then written in base 31, lowest digit
// first. Its last digit has characters of its own. A 0 is followed by how many more follow it, since
// some columns are nearly all zeros. No character needs an escape in JSON or HTML.

export interface Column {
  readonly length: number;
  readonly text: string;
}

const BASE = 31;
const INNER_ZERO = "=".charCodeAt(0);
const LAST_ZERO = "]".charCodeAt(0);
/** Enough for any double. */
const SPARE_BYTES = 256;

export class ColumnWriter {
  #bytes = new Uint8Array(4 * SPARE_BYTES);
  #size = 0;
  #length = 0;
  #zeros = 0;

  add(value: number): void {
    this.#length++;
    if (value === 0) {
      this.#zeros++;
    } else {
      this.#endZeros();
      this.#write(value < 0 ? -2 * value - 1 : 2 * value);
    }
  }

  finish(): Column {
    this.#endZeros();
    const text = new TextDecoder().decode(this.#bytes.subarray(0, this.#size));
    return { length: this.#length, text };
  }

  #endZeros(): void {
    if (this.#zeros > 0) {
      this.#write(0);
      this.#write(this.#zeros - 1);
      this.#zeros = 0;
    }
  }

  #write(number: number): void {
    if (this.#size + SPARE_BYTES > this.#bytes.length) {
      const bytes = new Uint8Array(2 * this.#bytes.length);
      bytes.set(this.#bytes);
      this.#bytes = bytes;
    }
    let rest = number;
    while (rest >= BASE) {
      const higher = Math.floor(rest / BASE);
      this.#bytes[this.#size++] = INNER_ZERO + rest - higher * BASE;
      rest = higher;
    }
    this.#bytes[this.#size++] = LAST_ZERO + rest;
  }
}

export function packColumn(values: ArrayLike<number>): Column {
  const writer = new ColumnWriter();
  for (let index = 0; index < values.length; index++) {
    writer.add(values[index] ?? 0);
  }
  return writer.finish();
}

export function unpackColumn<Values extends Int32Array | Float64Array>(
  { length, text }: Column,
  kind: new (length: number) => Values,
): Values {
  const values = new kind(length);
  const bytes = new TextEncoder().encode(text);
  let [index, number, scale, isCount] = [0, 0, 1, false];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? LAST_ZERO;
    if (byte < LAST_ZERO) {
      number += (byte - INNER_ZERO) * scale;
      scale *= BASE;
      continue;
    }
    number += (byte - LAST_ZERO) * scale;
    if (isCount) {
      index += number;
    } else {
      values[index++] = number & 1 ? (-1 - number) / 2 : number / 2;
    }
    isCount = !isCount && number === 0;
    number = 0;
    scale = 1;
  }
  return values;
}
