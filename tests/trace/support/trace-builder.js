import { fileHeader, join, objectStart, record, recordBlock } from "./encoding.js";
import { f64, u32, u64, u8, wstr } from "./encoding.js";

export const SAMPLE = { provider: "Microsoft-DotNETCore-SampleProfiler", id: 0 };
export const METHOD_LOAD = { provider: "Microsoft-Windows-DotNETRuntime", id: 143 };
export const METHOD_RUNDOWN = { provider: "Microsoft-Windows-DotNETRuntimeRundown", id: 144 };
export const MODULE_RUNDOWN = { provider: "Microsoft-Windows-DotNETRuntimeRundown", id: 154 };
const METHOD_SOURCE = { provider: "Samplepoint-Profiler", id: 1 };
const SESSION_STATUS = { provider: "Samplepoint-Profiler", id: 2 };
const WARNING = { provider: "Samplepoint-Profiler", id: 3 };
export const LABEL = { provider: "Samplepoint-Profiler", id: 4 };
const ALLOCATION = { provider: "Samplepoint-Profiler", id: 5 };
const COLLECTION = { provider: "Samplepoint-Profiler", id: 6 };
const MARK = { provider: "Samplepoint-App", id: 1, name: "Mark", fields: [[18, "Name"]] };
const COUNTER = { provider: "Samplepoint-App", id: 2 };

const NO_THREAD = 0xffff_ffff;
const METHOD_SPACING = 1000;
const DEFAULT_HEADER = { version: 4, startTicks: 1000n, ticksPerSecond: 1e9, pointerSize: 4 };

/** Writes a trace with one event to a block. Stacks are given root first. */
export class TraceBuilder {
  #header;
  #parts = [];
  #size = 0;
  #metadataIds = new Map();
  #sequenceNumber = 0;
  #stackId = 0;
  #methodId = 0;
  #elapsedMs = 0;

  constructor(header = {}) {
    this.#header = { ...DEFAULT_HEADER, ...header };
    this.raw(fileHeader(this.#header));
  }

  get size() {
    return this.#size;
  }

  raw(...parts) {
    const bytes = join(...parts);
    this.#parts.push(bytes);
    this.#size += bytes.length;
    return this;
  }

  block(name, body, { size = body.length, version = 2 } = {}) {
    this.raw(objectStart(name, version), u32(size));
    return this.raw(Buffer.alloc(-this.#size & 3), body, u8(6));
  }

  /** The metadata id of a type, which is defined on first use. */
  define(type) {
    if (!this.#metadataIds.has(type)) {
      const { provider, id, name = "", version = 1, fields = [] } = type;
      this.#metadataIds.set(type, this.#metadataIds.size + 1);
      const payload = join(
        [u32(this.#metadataIds.size), wstr(provider), u32(id), wstr(name)],
        [u64(0), u32(version), u32(4), u32(fields.length)],
        fields.flatMap(([typeCode, fieldName]) => [u32(typeCode), wstr(fieldName)]),
      );
      this.block("MetadataBlock", recordBlock(record({ payload })));
    }
    return this.#metadataIds.get(type);
  }

  event(type, payload, { threadId = NO_THREAD, stackId = 0, atMs = this.#elapsedMs } = {}) {
    const { startTicks, ticksPerSecond } = this.#header;
    const tickDelta = startTicks + BigInt(Math.round((atMs * ticksPerSecond) / 1000));
    const metadataId = this.define(type);
    const sequenceDelta = this.#sequenceNumber++;
    const fields = { metadataId, sequenceDelta, threadId, stackId, tickDelta, payload };
    return this.block("EventBlock", recordBlock(record(fields)));
  }

  lose(count) {
    this.#sequenceNumber += count;
    return this;
  }

  sequencePoint() {
    this.#stackId = 0;
    return this.block("SPBlock", join(u64(0), u32(1), u64(1), u32(this.#sequenceNumber)));
  }

  /** Defines a stack and returns its id. */
  stack(addresses) {
    const bytes = join(addresses.toReversed().map(this.#header.pointerSize === 4 ? u32 : u64));
    this.block("StackBlock", join(u32(++this.#stackId), u32(1), u32(bytes.length), bytes));
    return this.#stackId;
  }

  sample(addresses, { threadId = 1, atMs, columns } = {}) {
    const stackId = this.stack(addresses);
    if (columns !== undefined) {
      this.stack([...columns, 0]);
    }
    return this.event(SAMPLE, u32(2), { threadId, stackId, atMs });
  }

  /** Samples a stack, with a column for each frame if they are given, and lets `ms` pass. */
  spend(ms, addresses, columns) {
    this.sample(addresses, { columns });
    this.#elapsedMs += ms;
    return this;
  }

  /** As `spend`, in samples of 1 ms. */
  work(ms, addresses) {
    for (let spent = 0; spent < ms; spent++) {
      this.spend(1, addresses);
    }
    return this;
  }

  label(slot, key, value = "") {
    return this.event(LABEL, join(u32(slot), wstr(key), wstr(value)));
  }

  mark(name, atMs) {
    return this.event(MARK, wstr(name), { atMs });
  }

  counter(name, value) {
    return this.event(COUNTER, join(wstr(name), f64(value)));
  }

  warning(message, count) {
    return this.event(WARNING, join(wstr(message), u64(count)));
  }

  allocate(type, bytes, size, addresses) {
    const payload = join(wstr(type), u64(bytes), u64(size));
    return this.event(ALLOCATION, payload, { stackId: this.stack(addresses) });
  }

  collect(kind, heapBytes) {
    return this.event(COLLECTION, join(wstr(kind), u64(heapBytes)));
  }

  /** Announces a method and returns its first address. */
  method({ type = METHOD_LOAD, start, namespace = "", name, signature = "", moduleId = 1 }) {
    const address = start ?? (this.#methodId + 1) * METHOD_SPACING;
    const payload = join(
      [u64(++this.#methodId), u64(moduleId), u64(address), u32(METHOD_SPACING / 2), u32(0), u32(8)],
      [namespace, name, signature].map(wstr),
    );
    this.event(type, payload);
    return address;
  }

  /**
   * Announces a script function and returns a map from its lines to their addresses. The last
   * argument is its tier, or `{ tier, column, sourceHash }`.
   */
  script(name, chunk, definedLine, details = {}) {
    const start = this.method({ namespace: chunk, name: `${name}:${definedLine}` });
    this.#describeLastMethod(
      0,
      definedLine,
      typeof details === "number" ? { tier: details } : details,
    );
    return (line = definedLine) => start + line - definedLine;
  }

  /** Announces a builtin, or a frame such as `[gc]`, and returns its address. */
  builtin(name) {
    const isBracketed = name.startsWith("[");
    const start = this.method({ namespace: isBracketed ? "" : "[C]", name });
    this.#describeLastMethod(isBracketed ? 2 : 1, 0);
    return start;
  }

  scope(name) {
    const start = this.method({ name });
    this.#describeLastMethod(3, 0);
    return start;
  }

  status({
    formatVersion = 1,
    intervalNs = 1e6,
    clockStepNs = 1000,
    interrupted = false,
    callspec = "",
    allocationInterval = 0,
    appended = u8(),
  } = {}) {
    const fields = [u32(formatVersion), u64(intervalNs), u64(clockStepNs), u32(interrupted)];
    return this.event(
      SESSION_STATUS,
      join(fields, wstr(callspec), u64(allocationInterval), appended),
    );
  }

  /** Adds the sample that gives the last stack its weight, then finishes. */
  stop() {
    return this.event(SAMPLE, u32(1), { threadId: 1 }).finish();
  }

  finish() {
    return join(this.#parts, u8(1));
  }

  #describeLastMethod(kind, definedLine, { tier = 0, column = 0, sourceHash = "0" } = {}) {
    const place = [u32(definedLine), u32(column), u64(BigInt(`0x${sourceHash}`))];
    this.event(METHOD_SOURCE, join(u64(this.#methodId), u32(kind), u32(tier), place));
  }
}

/** 100 ms of a small program, for tests that need any valid trace. */
export function gameTrace(status = {}) {
  const trace = new TraceBuilder().status(status);
  const main = trace.script("<main>", "game.lua", 0);
  const update = trace.script("update", "game.lua", 12);
  const gsub = trace.builtin("string.gsub");
  return trace
    .spend(50, [main(30), update(14), gsub])
    .spend(25, [main(30), update(13)])
    .spend(10, [main(30), update(15), gsub])
    .spend(15, [trace.builtin("[idle]")]);
}

/** 100 ms in two levels, with one of every event that a program can add. */
export function levelsTrace() {
  const trace = new TraceBuilder().status({ allocationInterval: 1000 });
  const main = trace.script("<main>", "src/game.lua", 0);
  const load = trace.script("load", "src/game.lua", 5);
  const fight = trace.script("Boss:fight", "src/game.lua", 20);
  const rep = trace.builtin("string.rep");
  return trace
    .label(0, "level", "cave")
    .allocate("string", 6000, 3000, [main(30), load(6), rep])
    .spend(30, [main(30), load(6), rep])
    .counter("enemies", 2)
    .mark("boss")
    .label(1, "phase", "fight")
    .allocate("table", 3000, 50, [main(31), fight(21)])
    .spend(20, [main(31), fight(21)])
    .label(0, "level", "tower")
    .allocate("table", 1000, 50, [main(31), fight(22)])
    .collect("full", 2500)
    .collect("full", 1500)
    .spend(40, [main(31), fight(22)])
    .counter("enemies", 5)
    .mark("victory")
    .label(0, "")
    .label(1, "")
    .spend(10, [main(32)])
    .warning("a scope was left open", 1)
    .warning("a scope was left open", 2);
}

/** `count` builtins that take 1 ms each, under long names: output too large for a pipe's buffer. */
export function wideTrace(count) {
  const trace = new TraceBuilder().status();
  for (let index = 0; index < count; index++) {
    trace.spend(1, [trace.builtin(`f${index}`.padEnd(250, "_"))]);
  }
  return trace;
}
