// Just enough of WebAssembly's binary format for functions whose values are all i32.

/** Bytes, nested as is convenient. An operation's operands come before it. */
export type Code = number | readonly Code[];

export interface Signature {
  readonly parameters: number;
  readonly returnsNothing?: boolean;
}

export interface Definition extends Signature {
  readonly locals: number;
  readonly body: Code;
}

export interface Import extends Signature {
  readonly call: unknown;
}

const I32 = 0x7f;
const END = 0x0b;
const HEADER = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTIONS = { types: 1, imports: 2, functions: 3, exports: 7, code: 10 } as const;
const MAX_PARAMETERS = 6;

function unsigned(value: number): Code {
  return value < 0x80 ? value : [(value & 0x7f) | 0x80, unsigned(value >>> 7)];
}

function signed(value: number): Code {
  return value >= -0x40 && value < 0x40
    ? value & 0x7f
    : [(value & 0x7f) | 0x80, signed(value >> 7)];
}

const operator =
  (opcode: number) =>
  (...operands: Code[]): Code => [operands, opcode];

export const constant = (value: number): Code => [0x41, signed(value | 0)];
export const get = (local: number): Code => [0x20, local];
export const set = (local: number, value: Code): Code => [value, 0x21, local];
export const load = (address: Code, offset = 0): Code => [address, 0x28, 2, unsigned(offset)];
export const loadHalf = (address: Code, offset = 0): Code => [address, 0x2f, 1, unsigned(offset)];
export const store = (address: Code, value: Code): Code => [address, value, 0x36, 2, 0];
export const storeHalf = (address: Code, value: Code): Code => [address, value, 0x3b, 1, 0];
export const call = (index: number, ...args: Code[]): Code => [args, 0x10, unsigned(index)];
/** Returns what the callee does, and takes no room on the stack meanwhile. */
export const tailCall = (index: number, ...args: Code[]): Code => [args, 0x12, unsigned(index)];
export const when = (test: Code, ...then: Code[]): Code => [test, 0x04, 0x40, then, END];
export const memoryPages: Code = [0x3f, 0];
/** The first operand if the third is not 0, and otherwise the second. */
export const select = operator(0x1b);
export const isZero = operator(0x45);
export const equals = operator(0x46);
export const differs = operator(0x47);
export const isBelow = operator(0x49);
export const leadingZeros = operator(0x67);
export const add = operator(0x6a);
export const subtract = operator(0x6b);
export const multiply = operator(0x6c);
export const shiftRight = operator(0x76);

function flatten(code: Code, bytes: number[] = []): number[] {
  if (typeof code === "number") {
    bytes.push(code);
  } else {
    code.forEach((part) => flatten(part, bytes));
  }
  return bytes;
}

function vector(items: readonly Code[]): Code {
  return [unsigned(items.length), items];
}

function sized(code: Code): Code {
  return vector(flatten(code));
}

function name(text: string): Code {
  return vector(Array.from(text, (letter) => letter.charCodeAt(0)));
}

const TYPES = Array.from({ length: 2 * (MAX_PARAMETERS + 1) }, (_, index) => [
  0x60,
  vector(new Array<number>(index >> 1).fill(I32)),
  vector(index & 1 ? [] : [I32]),
]);

function typeOf({ parameters, returnsNothing }: Signature): number {
  return 2 * parameters + (returnsNothing ? 1 : 0);
}

/** Returns a function for each definition. Their calls name `imports` by index. */
export function assemble(
  memory: WebAssembly.Memory,
  imports: readonly Import[],
  definitions: readonly Definition[],
): unknown[] {
  const section = (id: number, items: readonly Code[]): Code => [id, sized(vector(items))];
  const bytes = flatten([
    HEADER,
    section(SECTIONS.types, TYPES),
    section(SECTIONS.imports, [
      [name("m"), name("memory"), 2, 0, 0],
      ...imports.map((each, index) => [name("f"), name(String(index)), 0, typeOf(each)]),
    ]),
    section(SECTIONS.functions, definitions.map(typeOf)),
    section(
      SECTIONS.exports,
      definitions.map((_, index) => [name(String(index)), 0, unsigned(imports.length + index)]),
    ),
    section(
      SECTIONS.code,
      definitions.map(({ locals, body }) => sized([vector([[locals, I32]]), body, END])),
    ),
  ]);
  const functions = imports.map((each) => each.call) as unknown as WebAssembly.ModuleImports;
  const module = new WebAssembly.Module(Uint8Array.from(bytes));
  const { exports } = new WebAssembly.Instance(module, { m: { memory }, f: functions });
  return definitions.map((_, index) => exports[index]);
}
