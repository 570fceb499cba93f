import type { Lifeline } from "../../record/module/lifeline.js";

/** Turns the bytes of one of a script's standard streams into lines. */
export class LineWriter {
  readonly #lifeline: Lifeline;
  readonly #print: (line: string) => void;
  readonly #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #unfinished = "";

  constructor(lifeline: Lifeline, print: (line: string) => void) {
    this.#lifeline = lifeline;
    this.#print = print;
  }

  write(bytes: Uint8Array): void {
    const pieces = this.#decoder.decode(bytes, { stream: true }).split("\n");
    const rest = pieces.pop() ?? "";
    for (const piece of pieces) {
      this.endLine(piece);
    }
    this.#unfinished += rest;
  }

  endLine(end: string): void {
    const line = this.#unfinished + end;
    this.#unfinished = "";
    try {
      this.#lifeline.callOut(() => this.#print(line));
    } catch (error) {
      // It must not unwind through the script, which would end the state.
      console.warn("samplepoint: a print callback threw, so its line is lost:", error);
    }
  }

  /** Passes on a last line that has no end. */
  finish(): void {
    this.#unfinished += this.#decoder.decode();
    if (this.#unfinished !== "") {
      this.endLine("");
    }
  }
}
