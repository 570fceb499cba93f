/*
 * Makes JavaScript's collector feel the guest's heap.
 *
 * A stand-in of a few bytes can anchor megabytes in the guest, and only a full collection finds
 * that it is dead. An engine starts one when its own heap has grown, or its array buffers have, but
 * takes no notice of what happens inside a wasm memory. So whenever the guest's heap reaches a new
 * height above its lowest level, we allocate a buffer in proportion, and hold it until the next full
 * collection. The buffers are never written, so the system need not give them any pages. A heap
 * that only rises and falls with the guest's own garbage reaches no new height, and adds none.
 */
const MIB = 2 ** 20;
/** About how far array buffers must grow for V8 or SpiderMonkey to start a full collection. */
const COLLECTING_BYTES = 64 * MIB;
/** The growth of the guest's heap that is worth one, unless a limit leaves less room. */
const TOLERATED_GROWTH = 32 * MIB;
/** A collection takes some frames to finish, in which the heap goes on growing. */
const SHARE_OF_ROOM = 1 / 8;
const SMALLEST_PIECE = MIB;
/** A loop that never yields hears of no collection, and must not pile ballast up. */
const MOST_BYTES = 8 * COLLECTING_BYTES;

export interface GuestHeap {
  size(): number;
  readonly limit: number | undefined;
}

export class Ballast {
  readonly #heap: GuestHeap;
  readonly #registry = new FinalizationRegistry<undefined>(() => this.#jettison());
  #pieces: ArrayBuffer[] = [];
  #bytes = 0;
  /** The guest's heap at its smallest since the last collection. */
  #lowest = Infinity;

  constructor(heap: GuestHeap) {
    this.#heap = heap;
  }

  followHeap(): void {
    const size = this.#heap.size();
    this.#lowest = Math.min(this.#lowest, size);
    const room = (this.#heap.limit ?? Infinity) - this.#lowest;
    const tolerated = Math.max(1, Math.min(TOLERATED_GROWTH, room * SHARE_OF_ROOM));
    const wanted = Math.min(MOST_BYTES, (COLLECTING_BYTES * (size - this.#lowest)) / tolerated);
    if (wanted - this.#bytes >= SMALLEST_PIECE) {
      this.#add(Math.floor(wanted - this.#bytes));
    }
  }

  #add(bytes: number): void {
    if (this.#bytes === 0) {
      this.#registry.register({}, undefined);
    }
    this.#bytes += bytes;
    try {
      this.#pieces.push(new ArrayBuffer(bytes));
    } catch {
      // An engine collects before it refuses a buffer, which is all that this one was for.
    }
  }

  #jettison(): void {
    this.#pieces = [];
    this.#bytes = 0;
    this.#lowest = Infinity;
  }
}
