// Turns Ctrl-C into a signal for Python.
//
// The command runs a script under node:vm's `breakOnSigint`, which ends it wherever it is. But Node
// gives Ctrl-C only to the last thread that has asked for it. So a thread of ours asks later, and
// passes it on. If Python has not taken one by the time of the next, as in a long call that checks for
// no signals, that thread steps aside, and the script is ended in the usual way.

import { once } from "node:events";
import { Worker } from "node:worker_threads";

/** The words that the two threads share. Pyodide reads the first. */
export const WORDS = { signal: 0, isWanted: 1, isListening: 2 } as const;

export class Keyboard {
  /** For `setInterruptBuffer`. */
  readonly buffer = new Int32Array(
    new SharedArrayBuffer(Object.keys(WORDS).length * Int32Array.BYTES_PER_ELEMENT),
  );
  readonly #worker = new Worker(new URL("./keyboard-worker.js", import.meta.url), {
    workerData: this.buffer,
  });

  static async open(): Promise<Keyboard> {
    const keyboard = new Keyboard();
    await once(keyboard.#worker, "message");
    keyboard.#worker.unref();
    return keyboard;
  }

  get isPressed(): boolean {
    return Atomics.load(this.buffer, WORDS.signal) !== 0;
  }

  listen(): void {
    Atomics.store(this.buffer, WORDS.isWanted, 1);
    Atomics.notify(this.buffer, WORDS.isWanted);
    Atomics.wait(this.buffer, WORDS.isListening, 0);
  }

  close(): void {
    void this.#worker.terminate();
  }
}
