// The events that describe generated code. As in known-events.ts, fields are read by position.

import { ByteCursor } from "./byte-cursor.js";
import { damagedTrace } from "./errors.js";

export const JITERPRETER_PROVIDER = "Samplepoint-Jiterpreter";

export const JiterpreterEventId = {
  functionCompiled: 1,
  functionGivenUp: 2,
  codeSites: 3,
} as const;

const SITE_TRIPLE = /^(-?\d+),(-?\d+),(-?\d+)$/;

interface HotFunction {
  readonly codeId: number;
  readonly name: string;
  readonly chunk: string;
  readonly definedLine: number;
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
}

export interface GivenUpFunction extends HotFunction {
  readonly reason: string;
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

function readHotFunction(cursor: ByteCursor): HotFunction {
  return {
    codeId: cursor.u32(),
    name: cursor.wideString(),
    chunk: cursor.wideString(),
    definedLine: cursor.u32(),
    instructions: cursor.u32(),
  };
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
  };
}

export function decodeFunctionGivenUp(payload: Uint8Array): GivenUpFunction {
  const cursor = new ByteCursor(payload, "a FunctionGivenUp event");
  return { ...readHotFunction(cursor), reason: cursor.wideString() };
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
