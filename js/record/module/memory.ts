import type { EmscriptenModule } from "./emscripten.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Copies into a new block from malloc, which the caller frees. A zero byte follows the copy. */
export function allocateBytes(module: EmscriptenModule, bytes: Uint8Array): number {
  const pointer = module._malloc(bytes.length + 1);
  if (pointer === 0) {
    throw new RangeError(`not enough memory for ${String(bytes.length)} bytes`);
  }
  module.HEAPU8.set(bytes, pointer);
  module.HEAPU8[pointer + bytes.length] = 0;
  return pointer;
}

export function allocateString(module: EmscriptenModule, text: string | Uint8Array): number {
  return allocateBytes(module, typeof text === "string" ? encoder.encode(text) : text);
}

/** A null-terminated array of C strings. */
export function allocateStrings(
  module: EmscriptenModule,
  texts: readonly (string | Uint8Array)[],
): number {
  const pointers = Uint32Array.from([...texts.map((text) => allocateString(module, text)), 0]);
  return allocateBytes(module, new Uint8Array(pointers.buffer));
}

export function readString(module: EmscriptenModule, pointer: number): string {
  return decoder.decode(module.HEAPU8.subarray(pointer, module.HEAPU8.indexOf(0, pointer)));
}
