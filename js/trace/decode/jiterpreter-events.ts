// The events that describe generated code. As in known-events.ts, fields are read by position.

import { ByteCursor } from "./byte-cursor.js";
import { damagedTrace } from "./errors.js";

export const JiterpreterEventId = {
  functionCompiled: 1,
  functionGivenUp: 2,
  codeSites: 3,
  functionInlined: 4,
  guardFailed: 5,
  flowGraph: 6,
  functionInstrumented: 7,
  branchBurst: 8,
  intrinsicSite: 9,
} as const;

const SITE_TRIPLE = /^(-?\d+),(-?\d+),(-?\d+)$/;

export interface HotFunction {
  readonly codeId: number;
  readonly name: string;
  readonly chunk: string;
  readonly definedLine: number;
  /** 0 in the versions of an event that do not end with it. */
  readonly definedColumn: number;
  /** The length of its bytecode. */
  readonly instructions: number;
}

export interface CompiledFunction extends HotFunction {
  readonly trigger: string;
  readonly moduleName: string;
  readonly functionIndex: number;
  /** In bytes, from the start of the module. */
  readonly bodyOffset: number;
  readonly bodySize: number;
  /** Names its flow graph. Version 1 of the event has none. */
  readonly schema: string | undefined;
}

/** One whose branches the interpreter records. Its `codeId` is the id in those records. */
export interface InstrumentedFunction extends HotFunction {
  readonly schema: string;
}

export interface GivenUpFunction extends HotFunction {
  readonly reason: string;
}

/** One node of the inline tree of the code that `codeId` names. */
export interface InlinedFunction extends HotFunction {
  readonly node: number;
  readonly parent: number;
  /** Where in the parent the call is. */
  readonly callOffset: number;
  readonly callLine: number;
  readonly isTailCall: boolean;
  readonly schema: string | undefined;
}

export interface FailedGuard {
  readonly codeId: number;
  readonly node: number;
  readonly bytecodeOffset: number;
  readonly line: number;
  readonly guard: string;
  /** How often it had failed by then. */
  readonly count: number;
}

/** Where the wasm for one Lua instruction begins. */
export interface CodeSite {
  readonly site: number;
  /** In bytes, from the start of the function's body. */
  readonly wasmOffset: number;
  /** In the inline tree, whose root is 0. */
  readonly node: number;
  readonly bytecodeOffset: number;
  /** 0 when unknown. */
  readonly line: number;
}

function readHotFunction(cursor: ByteCursor): Omit<HotFunction, "definedColumn"> {
  return {
    codeId: cursor.u32(),
    name: cursor.wideString(),
    chunk: cursor.wideString(),
    definedLine: cursor.u32(),
    instructions: cursor.u32(),
  };
}

function readAppendedSchema(cursor: ByteCursor): string | undefined {
  return cursor.remaining > 0 ? cursor.wideString() : undefined;
}

function readAppendedColumn(cursor: ByteCursor): number {
  return cursor.remaining > 0 ? cursor.u32() : 0;
}

export function decodeFunctionCompiled(payload: Uint8Array): CompiledFunction {
  const cursor = new ByteCursor(payload, "a FunctionCompiled event");
  return {
    ...readHotFunction(cursor),
    trigger: cursor.wideString(),
    moduleName: `lua-${cursor.u32()}`,
    functionIndex: cursor.u32(),
    bodyOffset: cursor.u32(),
    bodySize: cursor.u32(),
    schema: readAppendedSchema(cursor),
    definedColumn: readAppendedColumn(cursor),
  };
}

export function decodeInstrumentedFunction(payload: Uint8Array): InstrumentedFunction {
  const cursor = new ByteCursor(payload, "a FunctionWatched event");
  return {
    ...readHotFunction(cursor),
    schema: cursor.wideString(),
    definedColumn: readAppendedColumn(cursor),
  };
}

export function decodeFunctionGivenUp(payload: Uint8Array): GivenUpFunction {
  const cursor = new ByteCursor(payload, "a FunctionGivenUp event");
  return {
    ...readHotFunction(cursor),
    reason: cursor.wideString(),
    definedColumn: readAppendedColumn(cursor),
  };
}

export function decodeFunctionInlined(payload: Uint8Array): InlinedFunction {
  const cursor = new ByteCursor(payload, "a FunctionInlined event");
  return {
    ...readHotFunction(cursor),
    node: cursor.u32(),
    parent: cursor.u32(),
    callOffset: cursor.u32(),
    callLine: cursor.u32(),
    isTailCall: cursor.u32() !== 0,
    schema: readAppendedSchema(cursor),
    definedColumn: readAppendedColumn(cursor),
  };
}

export function decodeGuardFailed(payload: Uint8Array): FailedGuard {
  const cursor = new ByteCursor(payload, "a GuardFailed event");
  return {
    codeId: cursor.u32(),
    node: cursor.u32(),
    bytecodeOffset: cursor.u32(),
    line: cursor.u32(),
    guard: cursor.wideString(),
    count: cursor.u32(),
  };
}

export function decodeCodeSites(payload: Uint8Array): { codeId: number; sites: CodeSite[] } {
  const cursor = new ByteCursor(payload, "a CodeSites event");
  const codeId = cursor.u32();
  const node = cursor.u32();
  const siteBase = cursor.u32();
  const triples = cursor.wideString().match(/[^ ]+/g) ?? [];

  let wasmOffset = 0;
  let site = 0;
  let line = 0;
  const sites = triples.map((triple) => {
    const differences = SITE_TRIPLE.exec(triple);
    if (differences === null) {
      throw damagedTrace("a CodeSites event holds a site that is not three whole numbers");
    }
    wasmOffset += Number(differences[1]);
    site += Number(differences[2]);
    line += Number(differences[3]);
    return { site, wasmOffset, node, bytecodeOffset: site - siteBase, line };
  });
  return { codeId, sites };
}
