/** A parser written as straight-line code: it yields a byte count and is resumed with those bytes. */
export type Parser<Result = void> = Generator<number, Result, Uint8Array>;

/** Runs a parser on input that arrives in chunks of any size, holding only its current request. */
export class ChunkFeeder {
  readonly #parser: Parser;
  #request: IteratorResult<number, void>;
  /** Collects a request that spans chunks. */
  #partial: Uint8Array | undefined;
  #partialLength = 0;
  #position = 0;
  #unreadBytes = 0;

  constructor(parser: Parser) {
    this.#parser = parser;
    this.#request = parser.next();
  }

  /** Whether the parser has returned. */
  get done(): boolean {
    return this.#request.done === true;
  }

  /** How many bytes the parser has been given. */
  get position(): number {
    return this.#position;
  }

  /** How many bytes came after the parser had returned. */
  get unreadBytes(): number {
    return this.#unreadBytes;
  }

  push(chunk: Uint8Array): void {
    let rest = chunk;
    while (!this.#request.done) {
      const wanted = this.#request.value;
      const piece = rest.subarray(0, wanted - this.#partialLength);
      rest = rest.subarray(piece.length);

      const whole = piece.length === wanted ? piece : this.#collect(piece, wanted);
      if (whole === undefined) {
        return;
      }
      this.#partial = undefined;
      this.#partialLength = 0;
      this.#position += wanted;
      this.#request = this.#parser.next(whole);
    }
    this.#unreadBytes += rest.length;
  }

  #collect(piece: Uint8Array, wanted: number): Uint8Array | undefined {
    this.#partial ??= new Uint8Array(wanted);
    this.#partial.set(piece, this.#partialLength);
    this.#partialLength += piece.length;
    return this.#partialLength === wanted ? this.#partial : undefined;
  }
}
