import { getOrInsert } from "../../js/base/maps.js";
import type { Comparison } from "./comparisons.js";

/** The runs so far. The nth run of a program in each configuration belongs to round n. */
export class Timings {
  readonly #seconds = new Map<string, number[]>();
  readonly #checksums = new Map<string, string>();

  /** `output` is what timed.lua or timed.js printed. Throws if the program's answer has changed. */
  add(program: string, configuration: string, output: string): void {
    const lines = output.trimEnd().split("\n");
    const seconds = Number(lines.pop());
    const checksum = lines.join("\n");
    if (!(seconds > 0) || checksum === "") {
      throw new Error(`${program} printed no checksum and time under ${configuration}`);
    }
    const expected = getOrInsert(this.#checksums, program, () => checksum);
    if (checksum !== expected) {
      throw new Error(`${program} printed "${checksum}" under ${configuration}, not "${expected}"`);
    }
    this.seconds(program, configuration).push(seconds);
  }

  /** By round. */
  seconds(program: string, configuration: string): number[] {
    return getOrInsert(this.#seconds, `${program} ${configuration}`, () => []);
  }

  /** For each round in which both ran, and so between two runs that were close in time. */
  ratios(program: string, { subject, reference }: Comparison): number[] {
    const references = this.seconds(program, reference);
    return this.seconds(program, subject)
      .slice(0, references.length)
      .map((time, round) => time / (references[round] ?? NaN));
  }
}
