import { spellSourceHash } from "../decode/known-events.js";

const BOM = [0xef, 0xbb, 0xbf];
const NUMBER_SIGN = 0x23;
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;

/** The 64-bit FNV prime is 2^40 plus this. */
const PRIME_LOW = 0x1b3;

/**
 * The `sourceHash` that frames have if their chunk was this file. As in src/core/sampler/source_hash.c,
 * it ignores a BOM, the text of a first line that starts with #, and the kind of line end.
 */
export function hashSource(bytes: Uint8Array): string {
  // FNV-1a in two halves, since a BigInt for each byte would take seconds on a large bundle.
  let high = 0xcbf29ce4;
  let low = 0x84222325;
  let followsReturn = false;
  for (const byte of withoutPreamble(bytes)) {
    if (byte !== LINE_FEED || !followsReturn) {
      const mixed = (low ^ (byte === CARRIAGE_RETURN ? LINE_FEED : byte)) >>> 0;
      const product = mixed * PRIME_LOW;
      high = (Math.imul(high, PRIME_LOW) + (mixed << 8) + Math.floor(product / 2 ** 32)) >>> 0;
      low = product >>> 0;
    }
    followsReturn = byte === CARRIAGE_RETURN;
  }
  return spellSourceHash((BigInt(high) << 32n) + BigInt(low) || 1n);
}

function withoutPreamble(bytes: Uint8Array): Uint8Array {
  const text = BOM.every((byte, at) => bytes[at] === byte) ? bytes.subarray(BOM.length) : bytes;
  if (text[0] !== NUMBER_SIGN) {
    return text;
  }
  const lineEnd = text.findIndex((byte) => byte === LINE_FEED || byte === CARRIAGE_RETURN);
  return text.subarray(lineEnd < 0 ? text.length : lineEnd);
}
