// What passes between the script's thread, in port.ts, and the sockets' thread, in worker.ts.
import type { MessagePort } from "node:worker_threads";

/** Indices into the cells that both threads share. */
export const HAS_MAIL = 0;
export const STAGE = 1;

/** How far the sockets' thread has got with closing. */
export const Stage = { open: 0, unreachable: 1, drained: 2 } as const;

export interface Assignment {
  readonly mode: "listen" | "connect";
  readonly path: string;
  readonly greeting: Uint8Array<ArrayBuffer>;
  readonly mailbox: MessagePort;
  readonly cells: Int32Array;
}

export type LetterToScript =
  | { readonly kind: "opened"; readonly id: number; readonly bufferedAmount: Int32Array }
  | { readonly kind: "received"; readonly id: number; readonly bytes: Uint8Array }
  | { readonly kind: "gone"; readonly id: number };

export type LetterToSockets =
  | { readonly kind: "send"; readonly id: number; readonly bytes: Uint8Array<ArrayBuffer> }
  | { readonly kind: "close"; readonly id: number }
  | { readonly kind: "closeAll" };

export function sharedCells(count: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(count * Int32Array.BYTES_PER_ELEMENT));
}
