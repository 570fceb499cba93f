// The pieces of a .nettrace file, spelled out for tests that need a trace no writer would make.

export const join = (...parts) => Buffer.concat(parts.flat());

/** One for all numbers: an ArrayBuffer for each would be most of the time of a large trace. */
const scratch = new Uint8Array(8);
const view = new DataView(scratch.buffer);

function bytesOf(size, setter, value) {
  view[setter](0, value, true);
  return Buffer.from(scratch.subarray(0, size));
}

export const u8 = (...values) => Buffer.from(values);
export const u16 = (value) => bytesOf(2, "setUint16", value);
export const u32 = (value) => bytesOf(4, "setUint32", value);
export const u64 = (value) => bytesOf(8, "setBigUint64", BigInt(value));
export const f32 = (value) => bytesOf(4, "setFloat32", value);
export const f64 = (value) => bytesOf(8, "setFloat64", value);
export const wstr = (text) => Buffer.from(`${text}\0`, "utf16le");

export function varUint(value) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest >= 0x80n; rest >>= 7n) {
    bytes.push(Number(rest & 0x7fn) | 0x80);
  }
  return u8(...bytes, Number(rest));
}

export function objectStart(name, version) {
  return join(u8(5, 5, 1), u32(version), u32(version), u32(name.length), Buffer.from(name), u8(6));
}

export function fileHeader({ version, startTicks, ticksPerSecond, pointerSize }) {
  const calendarTime = [2024, 1, 1, 1, 0, 0, 0, 0].map(u16);
  return join(
    [Buffer.from("Nettrace"), u32(20), Buffer.from("!FastSerialization.1")],
    objectStart("Trace", version),
    calendarTime,
    [u64(startTicks), u64(ticksPerSecond), u32(pointerSize), u32(42), u32(1), u32(2_000_000)],
    u8(6),
  );
}

/** The body of an event or metadata block. */
export function recordBlock(...records) {
  return join(u16(20), u16(1), u64(0), u64(0), records);
}

/** A record with every header field present. */
export function record({
  metadataId = 0,
  sequenceDelta = 0,
  threadId = 0,
  stackId = 0,
  tickDelta = 0,
  payload = u8(),
}) {
  const captureThreadId = 1;
  const processor = 0;
  const fields = [metadataId, sequenceDelta, captureThreadId, processor, threadId, stackId];
  return join(u8(0xcf), [...fields, tickDelta, payload.length].map(varUint), payload);
}
