import assert from "node:assert/strict";
import { test } from "node:test";
import { ProfileReader, readProfile, traceWarnings } from "../../../dist/trace/index.js";
import { join, record, recordBlock, u16, u32, u64, u8, wstr } from "../support/encoding.js";
import { gameTrace, METHOD_LOAD, SAMPLE, TraceBuilder } from "../support/trace-builder.js";

const HEADER_SIZE = new TraceBuilder().size;
const HUGE = 0xffff_fff0;

const withBlock = (...block) => new TraceBuilder().block(...block).finish();

test("a trace cut at any byte reads up to its last whole block", () => {
  const trace = new TraceBuilder();
  const work = trace.builtin("work");
  const sampleEnds = [1, 2, 3].map(() => trace.spend(10, [work]).size);
  const bytes = trace.finish();

  for (let length = HEADER_SIZE; length < bytes.length; length++) {
    const { truncated, samples, durationMs } = readProfile(bytes.subarray(0, length));
    const whole = sampleEnds.filter((end) => end <= length).length;
    assert.deepEqual([truncated, samples, durationMs], [true, whole, 10 * Math.max(0, whole - 1)]);
  }
  assert.equal(readProfile(bytes).truncated, false);
});

test("a trace cut inside its file header is an error", () => {
  const bytes = gameTrace().stop();

  for (let length = 1; length < HEADER_SIZE; length++) {
    assert.throws(() => readProfile(bytes.subarray(0, length)), /cut short inside its file header/);
  }
});

test("a bad block size fails at once, without waiting for more input", () => {
  const bytes = withBlock("EventBlock", u8(), { size: HUGE });

  assert.throws(() => new ProfileReader().push(bytes), /a block claims 4294967280 bytes/);
});

function redefinedMetadata() {
  const trace = new TraceBuilder();
  const payload = join(u32(trace.define(SAMPLE)), wstr(""), u32(0), wstr(""), u64(0), u64(0));
  return trace.block("MetadataBlock", recordBlock(record({ payload }))).finish();
}

const BAD_FILES = {
  "an empty file": [u8(), /the file is empty/],
  "a short text file": [Buffer.from("hi"), /not a \.nettrace file/],
  "a text file that starts like a trace": [Buffer.from("Nettrace notes"), /not a \.nettrace file/],
  "nettrace version 5": [new TraceBuilder({ version: 5 }).finish(), /nettrace version 5 is not/],
  "nettrace version 6": [join(Buffer.from("Nettrace"), u32(0), u32(6)), /nettrace version 6 is/],
  "a netperf file": [join(u32(20), Buffer.from("!FastSerialization.1")), /netperf .* is not/],
  "a huge label slot": [new TraceBuilder().label(HUGE, "key").finish(), /label claims slot/],
  "a later format version": [gameTrace({ formatVersion: 2 }).stop(), /format version 2 is not/],
  "a later block version": [withBlock("SPBlock", u8(), { version: 3 }), /SPBlock version 3 is/],
  "a clock with no rate": [new TraceBuilder({ ticksPerSecond: 0 }).finish(), /0 ticks per second/],
  "an odd pointer size": [new TraceBuilder({ pointerSize: 0 }).finish(), /pointer size is 0/],
  "junk between blocks": [new TraceBuilder().raw(u8(9)).finish(), /no block starts at byte 102/],
  "an unknown block": [withBlock("Odd\nBlock", u8()), /"Odd\\x0aBlock" is not a kind of block/],
  "a huge block name": [
    new TraceBuilder().raw(u8(5, 5, 1), u32(2), u32(2), u32(HUGE)).finish(),
    /name claims 4294967280 bytes/,
  ],
  "a block longer than its size": [withBlock("SPBlock", u64(0), { size: 4 }), /does not end where/],
  "a huge stack count": [withBlock("StackBlock", join(u32(1), u32(HUGE))), /block of stacks/],
  "a huge stack": [withBlock("StackBlock", join(u32(1), u32(1), u32(HUGE))), /block of stacks/],
  "a ragged stack": [
    withBlock("StackBlock", join(u32(1), u32(1), u32(3), u32(0))),
    /not a whole number of addresses/,
  ],
  "a huge thread count": [withBlock("SPBlock", join(u64(0), u32(HUGE))), /sequence point/],
  "a huge payload": [
    withBlock("EventBlock", recordBlock(u8(0x80, 0, 0xff, 0xff, 0xff, 0x7f))),
    /block of events/,
  ],
  "an endless number": [withBlock("EventBlock", recordBlock(Buffer.alloc(20, 0xff))), /digits/],
  "uncompressed headers": [withBlock("EventBlock", join(u16(4), u16(0))), /uncompressed/],
  "an undefined metadata id": [
    withBlock("EventBlock", recordBlock(record({ metadataId: 7 }))),
    /metadata id 7, which is not defined/,
  ],
  "a metadata id defined twice": [redefinedMetadata(), /metadata id 1 is defined twice/],
  "a name with no end": [
    new TraceBuilder().event(METHOD_LOAD, Buffer.alloc(60, 1)).finish(),
    /a method event/,
  ],
};

for (const [description, [bytes, message]] of Object.entries(BAD_FILES)) {
  test(`the error for ${description} names the cause`, () => {
    assert.throws(() => readProfile(bytes), { name: "TraceFormatError", message });
  });
}

test("what follows the end of a trace is counted, in however many pieces it comes", () => {
  const bytes = gameTrace().stop();
  const reader = new ProfileReader();
  reader.push(Buffer.concat([bytes, bytes.subarray(0, 10)]));
  reader.push(bytes.subarray(10));

  assert.match(traceWarnings(reader.finish())[0], new RegExp(`^${bytes.length} bytes were not`));
  assert.deepEqual(traceWarnings(readProfile(bytes)), []);
});
