// How long after its deadline the moment for a sample is (see steps.ts). A look must come in between,
// so the delay has to outlast any step that the deadline may fall in. But every tick looks meanwhile,
// so it is long only while the program keeps having long steps.

/** More than most looks are late. */
const USUAL_DELAY_NS = 3500;
/** A step as long as this is mostly one instruction's work on a large object. */
export const LONG_STEP_NS = 2000;
/** Steps of one kind differ in length by about this factor. */
const SPREAD = 1.4;
/** Long steps that take a twentieth of the time are seen more often than this. */
const REMEMBERED_SAMPLES = 60;
const MOST_PLACES = 64;

export class Delay {
  /** The instructions at which the last step to begin was long. */
  readonly #places = new Set<number>();
  #longestNs = 0;
  #samplesLeft = 0;

  /** For the next sample. */
  takeNs(): number {
    if (--this.#samplesLeft < 0) {
      this.#longestNs = 0;
    }
    return USUAL_DELAY_NS + SPREAD * this.#longestNs;
  }

  /** The machine's pauses make steps long too, but hardly two in a row from one instruction. */
  noteStep(instruction: number, ns: number): void {
    if (ns < LONG_STEP_NS) {
      this.#places.delete(instruction);
    } else if (!this.#places.has(instruction)) {
      if (this.#places.size === MOST_PLACES) {
        this.#places.clear();
      }
      this.#places.add(instruction);
    } else if (SPREAD * ns >= this.#longestNs) {
      this.#longestNs = ns;
      this.#samplesLeft = REMEMBERED_SAMPLES;
    }
  }
}
