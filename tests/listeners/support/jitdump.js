// Reads a jitdump by perf's specification.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";

const LOAD = 0;
const UNWINDING_INFO = 4;

export function dumpIn(folder) {
  const [name, ...others] = readdirSync(folder).filter((file) => /^jit-\d+\.dump$/.test(file));
  assert.ok(name !== undefined && others.length === 0, "there should be one jitdump");
  return join(folder, name);
}

/** Each function's name, the kinds of the records before it, and a view of its unwinding tables. */
export function functionsIn(bytes) {
  assert.equal(bytes.toString("latin1", 0, 4), "DTiJ");
  const functions = [];
  let next = { kinds: [] };
  let offset = bytes.readUInt32LE(8);
  while (offset < bytes.length) {
    const kind = bytes.readUInt32LE(offset);
    const record = bytes.subarray(offset, (offset += bytes.readUInt32LE(offset + 4)));
    if (kind === LOAD) {
      functions.push({ ...next, name: record.toString("utf8", 56, record.indexOf(0, 56)) });
      next = { kinds: [] };
    } else {
      next.kinds.push(kind);
      next.tables = kind === UNWINDING_INFO ? record.subarray(40) : next.tables;
    }
  }
  assert.deepEqual([offset, next.kinds], [bytes.length, []], "it should end with a whole function");
  return functions;
}
