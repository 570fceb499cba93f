// CPython counts down at each call and each turn of a loop: a tick. At zero it reads
// `Module.Py_EmscriptenSignalBuffer`, to see if the user wants to interrupt it. We make that
// property an accessor, and set the countdown ourselves.

import type { Interpreter } from "../cpython/interpreter.js";
import { FULL_COUNTDOWN, type Layout } from "../cpython/layout.js";

type SignalBuffer = Record<0, number>;

const PROPERTY = "Py_EmscriptenSignalBuffer";

export class Ticks {
  readonly #python: Interpreter;
  /** The index of its word. */
  readonly #countdown: number;
  readonly #onExpiry: () => void;
  #isInstalled = false;
  #userBuffer: SignalBuffer | undefined;
  #granted = FULL_COUNTDOWN;
  /** While bytecode may not use the grant, what is left of it is here and not in the countdown. */
  #isReserved = false;
  #reserve = 0;
  /** What we have read from the user's buffer, until CPython clears it. */
  #signal = 0;

  /** CPython gets this only when there is a signal, since reading it is slow. */
  readonly #standIn = Object.defineProperty({ 0: 0 }, 0, {
    get: () => this.#signal,
    set: (value: number) => {
      this.#signal = 0;
      if (this.#userBuffer !== undefined) {
        this.#userBuffer[0] = value;
      }
    },
  });

  /** `onExpiry` must not throw, and calls `grant`. */
  constructor(python: Interpreter, layout: Layout, onExpiry: () => void) {
    this.#python = python;
    this.#countdown = layout.countdown >>> 2;
    this.#onExpiry = onExpiry;
  }

  /** How many ticks the last grant had. */
  get granted(): number {
    return this.#granted;
  }

  /** How many of them have gone, outside `onExpiry`. */
  get used(): number {
    return Math.max(0, this.#granted - 1 - this.#left);
  }

  get #left(): number {
    return (this.#python.words[this.#countdown] ?? 0) + this.#reserve;
  }

  #setLeft(ticks: number): void {
    this.#reserve = this.#isReserved ? ticks : 0;
    this.#python.words[this.#countdown] = ticks - this.#reserve;
  }

  grant(ticks: number): void {
    this.#granted = ticks;
    this.#setLeft(ticks - 1);
  }

  /** Makes the next tick the last. */
  hurry(): void {
    this.#granted = this.used + 1;
    this.#setLeft(0);
  }

  /** Keeps the grant for the checks that C code makes, so that bytecode's first tick is the last. */
  setReservedForC(isReserved: boolean): void {
    if (isReserved !== this.#isReserved) {
      this.#isReserved = isReserved;
      this.#setLeft(this.#left);
    }
  }

  setInstalled(isInstalled: boolean): void {
    if (isInstalled === this.#isInstalled) {
      return;
    }
    this.#isInstalled = isInstalled;
    const { c } = this.#python;
    const kept = { configurable: true, enumerable: true };
    if (isInstalled) {
      this.#userBuffer = c[PROPERTY];
      this.#signal = 0;
      Object.defineProperty(c, PROPERTY, { ...kept, get: this.#getBuffer, set: this.#setBuffer });
    } else {
      Object.defineProperty(c, PROPERTY, { ...kept, value: this.#userBuffer, writable: true });
    }
    this.#setChecking(isInstalled || Boolean(this.#userBuffer));
    this.grant(1);
  }

  #setChecking(isChecking: boolean): void {
    this.#python.bytes[this.#python.c._Py_EMSCRIPTEN_SIGNAL_HANDLING] = isChecking ? 1 : 0;
  }

  /** Long loops in C, as in big integers and `repr`, check without counting down, and very often. */
  readonly #getBuffer = (): SignalBuffer | undefined => {
    if (this.#signal !== 0) {
      return this.#standIn;
    }
    const { words } = this.#python;
    const countdown = words[this.#countdown] ?? 0;
    if (countdown === FULL_COUNTDOWN || countdown + this.#reserve === 0) {
      this.#granted -= this.#reserve;
      this.#reserve = 0;
      this.#onExpiry();
    } else if (countdown === 0) {
      this.#reserve--;
    } else {
      words[this.#countdown] = countdown - 1;
    }
    return this.#userBuffer === undefined ? undefined : this.#takeSignal(this.#userBuffer);
  };

  readonly #setBuffer = (buffer: SignalBuffer | undefined): void => {
    this.#userBuffer = buffer;
    this.#signal = 0;
    this.#setChecking(true); // setInterruptBuffer has just turned it off, if there is no buffer
  };

  /** CPython, too, takes a buffer that throws for one with no signal. */
  #takeSignal(buffer: SignalBuffer): SignalBuffer | undefined {
    try {
      this.#signal = buffer[0] || 0;
    } catch {
      return undefined;
    }
    return this.#signal === 0 ? undefined : this.#standIn;
  }
}
