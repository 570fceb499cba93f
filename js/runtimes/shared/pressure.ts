/*
 * Makes JavaScript's collector feel the guest's heap.
 *
 * A stand-in of a few bytes can anchor megabytes in the guest, and only a full collection finds
 * that it is dead. An engine starts one when its own heap has grown, or its array buffers have, but
 * takes no notice of what happens inside a wasm memory. So once the guest's heap has risen far
 * enough above its lowest level, we allocate a buffer in proportion, and drop it at once. Until a
 * collection comes, each further rise brings a larger one. The buffers are never written, so the
 * system gives them no pages. A heap that only rises and falls with the guest's own garbage reaches
 * no new height, and causes none.
 *
 * An engine sets its next threshold by what it takes to have survived. V8 counts a buffer that is
 * merely dead, and SpiderMonkey one that has been detached, so either way alone would ratchet one of
 * them up. Taking the two ways in turn brings both back down.
 */
import { finalizers } from "./finalizers.js";

const MIB = 2 ** 20;
/** About how far array buffers must grow for V8 or SpiderMonkey to start a full collection. */
const SMALLEST_BUFFER = 64 * MIB;
const LARGEST_BUFFER = 2047 * MIB;
const BUFFER_GROWTH = 1.25;
/** The rise of the guest's heap that is worth a collection, unless a limit leaves less room. */
const TOLERATED_RISE = 32 * MIB;
/** A collection takes some frames to finish, in which the heap goes on growing. */
const SHARE_OF_ROOM = 1 / 8;

export interface GuestHeap {
  size(): number;
  readonly limit: number | undefined;
}

type Detachable = ArrayBuffer & { transfer?(bytes: number): unknown };

export class HeapPressure {
  readonly #heap: GuestHeap;
  #detaches = false;
  #nextBuffer = SMALLEST_BUFFER;
  /** The guest's heap at its smallest since the last collection. */
  #lowest = Infinity;

  constructor(heap: GuestHeap) {
    this.#heap = heap;
  }

  apply(): void {
    const size = this.#heap.size();
    this.#lowest = Math.min(this.#lowest, size);
    const room = (this.#heap.limit ?? Infinity) - this.#lowest;
    const tolerated = Math.max(1, Math.min(TOLERATED_RISE, room * SHARE_OF_ROOM));
    const bytes = Math.min(LARGEST_BUFFER, (SMALLEST_BUFFER * (size - this.#lowest)) / tolerated);
    if (bytes < this.#nextBuffer) {
      return;
    }
    if (this.#nextBuffer === SMALLEST_BUFFER) {
      finalizers.register({}, () => this.#startOver()); // to hear of the collection
    }
    this.#nextBuffer = bytes * BUFFER_GROWTH;
    this.#flashBuffer(Math.ceil(bytes));
  }

  #flashBuffer(bytes: number): void {
    try {
      const buffer: Detachable = new ArrayBuffer(bytes);
      if (this.#detaches) {
        buffer.transfer?.(0);
      }
    } catch {
      // An engine collects before it refuses a buffer, which is all that this one was for.
    }
  }

  #startOver(): void {
    this.#detaches = !this.#detaches;
    this.#nextBuffer = SMALLEST_BUFFER;
    this.#lowest = Infinity;
  }
}
