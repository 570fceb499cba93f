// Descriptions of functions, kept in the core's memory.

import { getOrInsert } from "../../base/maps.js";
import { withCStrings } from "../../record/module/exports.js";
import { allocateBytes, allocateString } from "../../record/module/memory.js";
import type { Core } from "./core.js";
import type { Bytecode } from "./cpython/bytecode.js";
import { type Interpreter, OWN_FILE } from "./cpython/interpreter.js";
import { type Layout, TAG_BITS } from "./cpython/layout.js";
import { readLineTable } from "./cpython/line-table.js";

/** A frame as the core takes it. */
export interface Frame {
  /** A description, or for a bracketed frame its name. */
  readonly address: number;
  readonly line: number;
  readonly isBracketed?: boolean;
}

export interface Files {
  /** How a profile is to name a file. */
  name(path: string): string;
  /** The text that was compiled, if that is known. */
  read(path: string): Uint8Array | undefined;
}

type Place = [firstLine: number, lastLine: number, firstColumn: number, sourceHash: bigint];

export interface Code extends Bytecode {
  /** A freed code object's address is used again, but not its version. */
  readonly version: number;
  /** 0 for code that is not the program's. */
  readonly description: number;
  readonly lines: Int32Array;
}

/** A program that keeps making functions would otherwise use ever more memory. */
const MOST_KEPT = 8192;
/** The first is the file of the frame that CPython puts beneath an `__init__`. */
const HIDDEN_FILES = ["__init__", OWN_FILE];

/** Each dataclass and named tuple compiles its own methods, and renames only the functions. */
const GENERATED_FILE = "<string>";
const GENERATED_NAME = /^__create_fn__\.|^<lambda>$/;

/** `instruction` is an address inside it. */
export function placeIn(code: Code, instruction: number): number {
  return (instruction - code.start) >> 1;
}

export function frameAt(code: Code, place: number): Frame {
  return { address: code.description, line: code.lines[place] ?? 0 };
}

export class Functions {
  readonly #python: Interpreter;
  readonly #layout: Layout;
  readonly #core: Core;
  readonly #files: Files;
  readonly #codeHeader: number;
  readonly #codes = new Map<number, Code>();
  readonly #sourceHashes = new Map<string, bigint>();
  readonly #natives = new Map<string, Frame>();
  readonly #bracketed = new Map<string, Frame>();
  #descriptions: number[] = [];

  constructor(python: Interpreter, layout: Layout, core: Core, files: Files) {
    this.#python = python;
    this.#layout = layout;
    this.#core = core;
    this.#files = files;
    this.#codeHeader = python.headerSize(python.c._PyCode_Type);
  }

  /** `frame` is running it. */
  python(code: number, frame: number): Code {
    const version = this.#python.word(code, this.#layout.code.version);
    let known = this.#codes.get(code);
    if (known?.version !== version) {
      this.#codes.set(code, (known = this.#readCode(code, version, frame)));
    }
    return known;
  }

  native(name: string): Frame {
    return getOrInsert(this.#natives, name, () => ({ address: this.#describe(name), line: 0 }));
  }

  bracketed(name: string): Frame {
    return getOrInsert(this.#bracketed, name, () => ({
      address: allocateString(this.#core, name),
      line: 0,
      isBracketed: true,
    }));
  }

  /** Every frame from before is then void. */
  forgetIfTooMany(): void {
    if (this.#descriptions.length > MOST_KEPT) {
      this.#descriptions.forEach((description) => this.#core._free(description));
      this.#descriptions = [];
      this.#codes.clear();
      this.#sourceHashes.clear();
      this.#natives.clear();
    }
  }

  #readCode(code: number, version: number, frame: number): Code {
    const python = this.#python;
    const fields = this.#layout.code;
    const codeName = python.text(python.word(code, fields.name));
    const file = python.text(python.word(code, fields.file));
    const isGenerated = file === GENERATED_FILE && GENERATED_NAME.test(codeName);
    const name = isGenerated ? this.#nameOfFunctionIn(frame) : codeName;
    const firstLine = python.word(code, fields.firstLine);
    const table = readLineTable(python, python.word(code, fields.lineTable), firstLine);
    // Only these can share a line with a namesake.
    const column = /<(lambda|genexpr)>$/.test(name) ? table.firstColumn : 0;
    const hash = getOrInsert(this.#sourceHashes, file, () => this.#hashSource(file));
    const description = HIDDEN_FILES.includes(file)
      ? 0
      : this.#describe(name, this.#files.name(file), [firstLine, table.lastLine, column, hash]);
    const { lines } = table;
    return { version, description, lines, start: code + this.#codeHeader, units: lines.length };
  }

  #nameOfFunctionIn(frame: number): string {
    const python = this.#python;
    const object = (python.word(frame, this.#layout.frame.function) & ~TAG_BITS) >>> 0;
    return python.text(python.word(object, this.#layout.function.name));
  }

  #hashSource(file: string): bigint {
    const text = this.#files.read(file);
    if (text === undefined) {
      return 0n;
    }
    const bytes = allocateBytes(this.#core, text);
    const hash = this.#core._spp_hash_source(bytes, text.length);
    this.#core._free(bytes);
    return hash;
  }

  #describe(name: string, file?: string, place: Place = [0, 0, 0, 0n]): number {
    const description = withCStrings(this.#core, (toC) =>
      this.#core._spp_function_create(toC(name), toC(file), ...place),
    );
    this.#descriptions.push(description);
    return description;
  }
}
