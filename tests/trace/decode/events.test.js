import assert from "node:assert/strict";
import { test } from "node:test";
import { readEvents } from "../../../dist/trace/index.js";
import { f32, f64, join, record, recordBlock } from "../support/encoding.js";
import { u32, u64, u8, varUint, wstr } from "../support/encoding.js";
import { SAMPLE, TraceBuilder } from "../support/trace-builder.js";

function readOneEvent(fields, payload) {
  const type = { provider: "Game", id: 3, name: "Frame", fields };
  const [event] = readEvents(
    new TraceBuilder().event(type, payload, { atMs: 2.5, threadId: 2 }).finish(),
  );
  return event;
}

test("an event has its provider, id, name, time and thread", () => {
  const { provider, id, name, timestamp, timeMs, threadId } = readOneEvent([], u8());

  assert.deepEqual(
    { provider, id, name, timestamp, timeMs, threadId },
    { provider: "Game", id: 3, name: "Frame", timestamp: 2_501_000n, timeMs: 2.5, threadId: 2 },
  );
});

test("fields of every supported type are decoded", () => {
  const types = { i32: 9, u32: 10, i64: 11, u64: 12, f32: 13, f64: 14, text: 18 };
  const fields = Object.entries(types).map(([name, typeCode]) => [typeCode, name]);
  const payload = join(u32(-1), u32(-1), u64(-1), u64(-1), f32(0.5), f64(0.1), wstr("é🙂"));

  assert.deepEqual(readOneEvent(fields, payload).fields, {
    i32: -1,
    u32: 2 ** 32 - 1,
    i64: -1n,
    u64: 2n ** 64n - 1n,
    f32: 0.5,
    f64: 0.1,
    text: "é🙂",
  });
});

test("decoding stops at a field of unknown type", () => {
  const fields = [9, 77, 9].map((typeCode, index) => [typeCode, `field${index}`]);

  assert.deepEqual(readOneEvent(fields, join(u32(1), u32(2), u32(3))).fields, { field0: 1 });
});

test("a record inherits the header fields that it leaves out", () => {
  const trace = new TraceBuilder();
  const [metadataId, stackId] = [trace.define(SAMPLE), trace.stack([10, 20])];
  const full = record({ metadataId, stackId, threadId: 5, tickDelta: 100, payload: u32(1) });
  const bare = join(u8(0), varUint(50), u32(2));
  const earlierWithActivityIds = join(u8(0x30), varUint(-20), Buffer.alloc(32), u32(3));
  trace.block("EventBlock", recordBlock(full, bare, earlierWithActivityIds));

  const events = readEvents(trace.finish());
  assert.deepEqual(
    events.map((event) => [event.timestamp, event.threadId, event.stack, event.payload[0]]),
    [
      [100n, 5, [20, 10], 1],
      [150n, 5, [20, 10], 2],
      [130n, 5, [20, 10], 3],
    ],
  );
});
