// One function's line of a PGO profile. A page decodes these in cold code, so the loops are plain.

import {
  OPERAND_TYPES,
  type Block,
  type CallCounts,
  type Edge,
  type PgoFunction,
  type Hints,
  type OperandCounts,
  type OperandType,
} from "./profile.js";

const SCHEMA = /^[0-9a-f]{16}$/;
const MAX_COUNT = Number.MAX_SAFE_INTEGER;
/** Lua keeps lines and offsets in an int. */
export const MAX_POSITION = 2 ** 31 - 1;
const MAX_WORD = 2 ** 32 - 1;

export class DamagedField extends Error {
  constructor(field: string, fault: string) {
    super(`"${field}" ${fault}`);
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isSchema(value: unknown): value is string {
  return typeof value === "string" && SCHEMA.test(value);
}

export function encodeFunction(pgoFunction: PgoFunction): object {
  const { name, chunk, definedLine, schema, instructions, operands, calls, hints } = pgoFunction;
  return {
    name,
    chunk,
    definedLine,
    definedColumn: pgoFunction.definedColumn,
    schema,
    instructions,
    runs: pgoFunction.runs && capped(pgoFunction.runs),
    entries: capped(pgoFunction.entries),
    blocks: pgoFunction.blocks.flatMap(({ offset, line, count }) => [offset, line, capped(count)]),
    edges: pgoFunction.edges.flatMap(({ from, to, count }) => [from, to, capped(count)]),
    operands: operands.length > 0 ? operands.flatMap(encodeOperand) : undefined,
    calls: calls.length > 0 ? calls.map(encodeCall) : undefined,
    hints: hints && [hints.version, ...hints.words.map((word) => word >>> 0)],
  };
}

function capped(count: number): number {
  return Math.min(count, MAX_COUNT);
}

function encodeOperand({ offset, operand, counts }: OperandCounts): number[] {
  return OPERAND_TYPES.flatMap((type, number) => {
    const count = counts[type];
    return count === undefined ? [] : [offset, operand, number, capped(count)];
  });
}

function encodeCall({ offset, others, targets }: CallCounts): unknown[] {
  return [offset, capped(others), ...targets.flatMap(({ name, count }) => [name, capped(count)])];
}

/** Throws a DamagedField. */
export function decodeFunction(record: Record<string, unknown>): PgoFunction {
  if (!isSchema(record.schema)) {
    throw new DamagedField("schema", "is not 16 hex digits");
  }
  const instructions = whole(record.instructions, MAX_POSITION, "instructions");
  const blocks = decodeBlocks(record.blocks, instructions - 1);
  return {
    name: text(record.name, "name"),
    chunk: text(record.chunk, "chunk"),
    definedLine: whole(record.definedLine, MAX_POSITION, "definedLine"),
    ...(record.definedColumn === undefined
      ? {}
      : { definedColumn: whole(record.definedColumn, MAX_POSITION, "definedColumn") }),
    schema: record.schema,
    instructions,
    ...(record.runs === undefined ? {} : { runs: decodeRuns(record.runs) }),
    entries: whole(record.entries, MAX_COUNT, "entries"),
    blocks,
    edges: decodeEdges(record.edges, blocks.length - 1),
    operands: decodeOperands(record.operands ?? [], instructions - 1),
    calls: rows(record.calls ?? [], 1, "calls").map((call) => decodeCall(call, instructions - 1)),
    ...(record.hints === undefined ? {} : { hints: decodeHints(record.hints) }),
  };
}

function decodeRuns(value: unknown): number {
  if (value === 0) {
    throw new DamagedField("runs", "is 0");
  }
  return whole(value, MAX_COUNT, "runs");
}

function decodeBlocks(value: unknown, lastOffset: number): Block[] {
  const numbers = rows(value, 3, "blocks");
  if (numbers[0] !== 0 || lastOffset < 0) {
    throw new DamagedField("blocks", "does not start with the function's first instruction");
  }
  const blocks: Block[] = [];
  for (let at = 0, previous = -1; at < numbers.length; at += 3) {
    const offset = whole(numbers[at], lastOffset, "blocks");
    if (offset <= previous) {
      throw new DamagedField("blocks", "is not in the order of offsets");
    }
    previous = offset;
    const line = whole(numbers[at + 1], MAX_POSITION, "blocks");
    blocks.push({ offset, line, count: whole(numbers[at + 2], MAX_COUNT, "blocks") });
  }
  return blocks;
}

function decodeEdges(value: unknown, lastBlock: number): Edge[] {
  const numbers = rows(value, 3, "edges");
  const edges: Edge[] = [];
  for (let at = 0, previous = 0; at < numbers.length; at += 3) {
    const from = whole(numbers[at], lastBlock, "edges");
    if (from < previous) {
      throw new DamagedField("edges", "is not in the order of the blocks that they leave");
    }
    previous = from;
    const to = whole(numbers[at + 1], lastBlock, "edges");
    edges.push({ from, to, count: whole(numbers[at + 2], MAX_COUNT, "edges") });
  }
  return edges;
}

function decodeOperands(value: unknown, lastOffset: number): OperandCounts[] {
  const numbers = rows(value, 4, "operands");
  const operands: OperandCounts[] = [];
  let counts: Partial<Record<OperandType, number>> = {};
  for (let at = 0; at < numbers.length; at += 4) {
    const offset = whole(numbers[at], lastOffset, "operands");
    const operand = whole(numbers[at + 1], 1, "operands");
    const type = OPERAND_TYPES[whole(numbers[at + 2], MAX_POSITION, "operands")];
    const count = whole(numbers[at + 3], MAX_COUNT, "operands");
    // A later release may know more types.
    if (type === undefined) {
      continue;
    }
    const previous = operands.at(-1);
    if (previous?.offset !== offset || previous.operand !== operand) {
      counts = {};
      operands.push({ offset, operand, counts });
    }
    counts[type] = count;
  }
  return operands;
}

function decodeCall(value: unknown, lastOffset: number): CallCounts {
  const items = rows(value, 2, "calls");
  const targets: { name: string; count: number }[] = [];
  for (let at = 2; at < items.length; at += 2) {
    const name = text(items[at], "calls");
    targets.push({ name, count: whole(items[at + 1], MAX_COUNT, "calls") });
  }
  const offset = whole(items[0], lastOffset, "calls");
  return { offset, targets, others: whole(items[1], MAX_COUNT, "calls") };
}

function decodeHints(value: unknown): Hints {
  const numbers = rows(value, 1, "hints");
  const version = whole(numbers[0], MAX_WORD, "hints");
  for (let at = 1; at < numbers.length; at++) {
    whole(numbers[at], MAX_WORD, "hints");
  }
  return { version, words: numbers.slice(1) as number[] };
}

/** A flat list of rows with `width` items each. */
function rows(value: unknown, width: number, field: string): unknown[] {
  if (!Array.isArray(value)) {
    throw new DamagedField(field, "needs a list");
  }
  if (value.length % width !== 0) {
    throw new DamagedField(field, `needs its items in groups of ${width}`);
  }
  return value;
}

function whole(value: unknown, most: number, field: string): number {
  if (typeof value !== "number" || value < 0 || value > most || !Number.isInteger(value)) {
    const found = typeof value === "number" ? `, not ${value}` : "";
    throw new DamagedField(field, `needs a whole number from 0 to ${most}${found}`);
  }
  return value;
}

function text(value: unknown, field: string): string {
  if (typeof value !== "string") {
    throw new DamagedField(field, "needs a text");
  }
  return value;
}
