import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Unpacker } from "../../../dist/trace/decode/gzip.js";
import { ProfileReader, readProfile, summarizeFunctions } from "../../../dist/trace/index.js";
import { gameTrace, wideTrace } from "../support/trace-builder.js";

const TRACE = gameTrace().stop();
const PACKED = gzipSync(TRACE);
const FUNCTIONS = summarizeFunctions(readProfile(TRACE));

test("a gzipped trace reads as the trace does, whole or byte by byte", () => {
  assert.deepEqual(summarizeFunctions(readProfile(PACKED)), FUNCTIONS);
  const reader = new ProfileReader();
  PACKED.forEach((byte) => reader.push(Uint8Array.of(byte)));
  assert.deepEqual(summarizeFunctions(reader.finish()), FUNCTIONS);
});

test("a trace that was gzipped piece by piece is one trace", () => {
  const pieces = [TRACE.subarray(0, 500), TRACE.subarray(500)].map((piece) => gzipSync(piece));
  assert.deepEqual(summarizeFunctions(readProfile(Buffer.concat(pieces))), FUNCTIONS);
  const reader = new ProfileReader();
  pieces.forEach((piece) => reader.push(piece));
  assert.deepEqual(summarizeFunctions(reader.finish()), FUNCTIONS);
});

test("gzip that was cut short is read up to its last whole block", () => {
  const packed = gzipSync(wideTrace(200).stop());
  const { truncated, events } = readProfile(packed.subarray(0, packed.length - 200));
  assert.ok(truncated && events > 0);
});

test("gzip whose checksum is wrong is refused", () => {
  const damaged = Buffer.from(PACKED);
  damaged[damaged.length - 6] ^= 1;
  assert.throws(() => readProfile(damaged), /gzip is damaged: incorrect data check/);
});

test("gzip of something else is not a trace", () => {
  assert.throws(() => readProfile(gzipSync("print(1)")), /not a .nettrace file/);
  assert.throws(() => readProfile(gzipSync(PACKED)), /gzip twice/);
});

test("unpacking stops at the limit", () => {
  const unpacker = new Unpacker(() => {}, 2 ** 20);
  assert.throws(() => unpacker.push(gzipSync(new Uint8Array(2 ** 21))), /unpacks to over 1 MiB/);
});
