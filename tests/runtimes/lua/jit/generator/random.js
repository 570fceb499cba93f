/** Choices that depend on the seed alone. */
export class Random {
  #state;

  constructor(seed) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  }

  /** From `low` to `high`, both included. */
  between(low, high) {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return low + Math.floor(((this.#state >>> 0) / 2 ** 32) * (high - low + 1));
  }

  oneIn(count) {
    return this.between(1, count) === 1;
  }

  pick(choices) {
    return choices[this.between(0, choices.length - 1)];
  }

  /** Calls one of the functions. */
  either(...makers) {
    return this.pick(makers)();
  }

  several(low, high, make) {
    return Array.from({ length: this.between(low, high) }, (_, index) => make(index));
  }
}
