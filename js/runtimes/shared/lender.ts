import type { EmscriptenModule } from "../../record/module/emscripten.js";
import type { Lifeline } from "../../record/module/lifeline.js";
import { allocateBytes } from "../../record/module/memory.js";

const SCRATCH_SIZE = 4096;
const MAX_UTF8_PER_UNIT = 3;

const encoder = new TextEncoder();

type Borrower = (pointer: number, size: number) => void;

/** Puts text or bytes in a module's memory for just as long as it takes the module to copy them. */
export class Lender {
  readonly #module: EmscriptenModule;
  readonly #lifeline: Lifeline;
  readonly #scratch: number;

  constructor(module: EmscriptenModule, lifeline: Lifeline) {
    this.#module = module;
    this.#lifeline = lifeline;
    this.#scratch = allocateBytes(module, new Uint8Array(SCRATCH_SIZE));
  }

  lendText(text: string, borrow: Borrower): void {
    if (text.length * MAX_UTF8_PER_UNIT > SCRATCH_SIZE) {
      this.lendBytes(encoder.encode(text), borrow);
      return;
    }
    const scratch = this.#module.HEAPU8.subarray(this.#scratch, this.#scratch + SCRATCH_SIZE);
    borrow(this.#scratch, encoder.encodeInto(text, scratch).written);
  }

  lendBytes(bytes: Uint8Array, borrow: Borrower): void {
    const pointer = allocateBytes(this.#module, bytes);
    try {
      borrow(pointer, bytes.length);
    } finally {
      if (!this.#lifeline.isDead) {
        this.#module._free(pointer);
      }
    }
  }
}
