// The listening thread of keyboard.ts.

import { parentPort, workerData } from "node:worker_threads";
import { interruptibly, isInterruption } from "../../../base/node/interrupts.js";
import { sleep } from "../../shared/blocking-files.js";
import { WORDS } from "./keyboard.js";

const SIGINT = 2;
/** npx passes on the Ctrl-C that the terminal has sent us too, so one press may come twice. */
const ECHO_MS = 50;

const words = workerData as Int32Array;

function untilInterrupted(work: () => void): void {
  try {
    interruptibly(work);
  } catch (error) {
    if (!isInterruption(error)) {
      throw error;
    }
  }
}

/** Sets the word once no press can be missed. */
function waitForPress(word: number, value: number): void {
  untilInterrupted(() => {
    untilInterrupted(() => {
      Atomics.store(words, word, value);
      Atomics.notify(words, word);
      sleep(Infinity);
    });
    sleep(ECHO_MS);
  });
}

parentPort?.postMessage("ready");
Atomics.wait(words, WORDS.isWanted, 0);
waitForPress(WORDS.isListening, 1);
while (Atomics.load(words, WORDS.signal) === 0) {
  waitForPress(WORDS.signal, SIGINT);
}
process.kill(process.pid, "SIGINT");
