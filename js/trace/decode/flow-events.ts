// The jiterpreter's events that say how control can flow, and how it did.

import { ByteCursor } from "./byte-cursor.js";
import { damagedTrace } from "./errors.js";

const BLOCK_QUADRUPLE = /^(\d{1,10}),(\d{1,10}),([01]),(-?\d{1,10})$/;
const BRANCH_RECORD = /^(?:(-?\d{1,10}),)?(\d{1,10})$/;

/** One with neither a jump nor a way onward returns. */
export interface FlowBlock {
  /** In bytecode instructions. */
  readonly size: number;
  /** The index of the block that it may jump to. */
  readonly jump: number | null;
  /** Whether it may go on to the next block. */
  readonly onward: boolean;
  /** Of its first instruction, from the line that defines the function. */
  readonly relativeLine: number;
}

export interface FlowGraphPiece {
  readonly schema: string;
  readonly firstBlock: number;
  readonly blocks: FlowBlock[];
}

export interface BranchRecord {
  /** The id of generated code, or minus that of a function in the interpreter. */
  readonly owner: number;
  /** A site's number in generated code, and else a bytecode offset. */
  readonly position: number;
  /** Whether the block's jump was taken or it returned, as opposed to going onward. */
  readonly isTaken: boolean;
}

export interface BranchBurst {
  /** All that the records stand for. */
  readonly branches: number;
  readonly records: BranchRecord[];
}

function words(text: string): string[] {
  return text.match(/[^ ]+/g) ?? [];
}

export function decodeFlowGraph(payload: Uint8Array): FlowGraphPiece {
  const cursor = new ByteCursor(payload, "a FlowGraph event");
  const schema = cursor.wideString();
  const firstBlock = cursor.u32();
  const blocks = words(cursor.wideString()).map((quadruple) => {
    const [, size, jump, onward, line] = BLOCK_QUADRUPLE.exec(quadruple) ?? [];
    if (size === undefined) {
      throw damagedTrace("a FlowGraph event holds a block that is not four whole numbers");
    }
    return {
      size: Number(size),
      jump: Number(jump) === 0 ? null : Number(jump) - 1,
      onward: onward === "1",
      relativeLine: Number(line),
    };
  });
  return { schema, firstBlock, blocks };
}

export function decodeBranchBurst(payload: Uint8Array): BranchBurst {
  const cursor = new ByteCursor(payload, "a BranchBurst event");
  const branches = Number(cursor.u64());
  let ownerText: string | undefined;
  const records = words(cursor.wideString()).map((record) => {
    const match = BRANCH_RECORD.exec(record);
    ownerText = match?.[1] ?? ownerText;
    if (match === null || ownerText === undefined) {
      throw damagedTrace("a BranchBurst event holds a record that is not an owner and a place");
    }
    const place = Number(match[2]);
    return { owner: Number(ownerText), position: Math.floor(place / 2), isTaken: place % 2 === 1 };
  });
  return { branches, records };
}
