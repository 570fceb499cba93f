// The protocol as .NET's tools speak it, written apart from the product's.
import assert from "node:assert/strict";

export const SAMPLES = "Microsoft-DotNETCore-SampleProfiler";
export const HEADER_SIZE = 20;
export const TRACE_OFFSET = HEADER_SIZE + 8;

function integer(value, size) {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(BigInt(value));
  return bytes.subarray(0, size);
}

const text = (value) => [integer(value.length + 1, 4), Buffer.from(`${value}\0`, "utf16le")];

export function message(set, id, ...parts) {
  const payload = Buffer.concat(parts);
  const size = integer(HEADER_SIZE + payload.length, 2);
  return Buffer.concat([Buffer.from("DOTNET_IPC_V1\0"), size, Buffer.of(set, id, 0, 0), payload]);
}

/** `providers` gives each one's arguments by its name. */
export function collect(providers = { [SAMPLES]: "" }) {
  const entries = Object.entries(providers);
  const heading = [integer(256, 4), integer(1, 4), integer(1, 1), integer(entries.length, 4)];
  const filters = entries.flatMap(([name, args]) => [
    integer(2n ** 64n - 1n, 8),
    integer(5, 4),
    ...text(name),
    ...text(args),
  ]);
  return message(2, 3, ...heading, ...filters);
}

export const stop = (traceId) => message(2, 1, integer(traceId, 8));
export const PROCESS_INFO = message(4, 0);
export const RESUME = message(4, 1);

/** The payload of the OK with which `bytes` must begin. */
export function answerIn(bytes) {
  assert.deepEqual([...bytes.subarray(16, 18)], [0xff, 0]);
  return bytes.subarray(HEADER_SIZE, bytes.readUInt16LE(14));
}

export function errorIn(bytes) {
  assert.deepEqual([...bytes.subarray(16, 18)], [0xff, 0xff]);
  return bytes.readUInt32LE(HEADER_SIZE);
}
