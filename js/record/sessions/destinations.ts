import type { Lifeline } from "../module/lifeline.js";

/** Where the bytes of one session go. */
export interface Destination<Result> {
  write(bytes: Uint8Array): boolean;
  /** The session is about to write its end. */
  prepareToEnd(): void;
  result(): Result;
}

export function memoryDestination(limitBytes: number): Destination<Uint8Array<ArrayBuffer>> {
  let pieces: Uint8Array[] = [];
  let size = 0;
  let isEnding = false;
  let trace: Uint8Array<ArrayBuffer> | undefined;

  function join(): Uint8Array<ArrayBuffer> {
    const joined = new Uint8Array(size);
    let offset = 0;
    for (const piece of pieces) {
      joined.set(piece, offset);
      offset += piece.length;
    }
    pieces = [];
    return joined;
  }

  return {
    write(bytes) {
      if (size + bytes.length > limitBytes && !isEnding) {
        return false;
      }
      try {
        pieces.push(bytes.slice());
      } catch {
        return false; // out of memory: the core counts what it cannot keep
      }
      size += bytes.length;
      return true;
    },
    prepareToEnd() {
      isEnding = true;
    },
    result: () => (trace ??= join()),
  };
}

export function sinkDestination(
  sink: (bytes: Uint8Array<ArrayBuffer>) => void,
  lifeline: Lifeline,
): Destination<undefined> {
  let hasWarned = false;
  return {
    write(bytes) {
      try {
        lifeline.callOut(() => {
          sink(bytes.slice());
        });
        return true;
      } catch (error) {
        if (!hasWarned) {
          hasWarned = true;
          console.warn("samplepoint: the sink threw, and will be offered the bytes again:", error);
        }
        return false;
      }
    },
    prepareToEnd: () => undefined,
    result: () => undefined,
  };
}

/** Long enough for any browser to have started the download. */
const URL_LIFETIME_MS = 60_000;

/** Does nothing outside a page: Node and Workers have nowhere to download to. */
export function offerDownload(bytes: Uint8Array<ArrayBuffer>, fileName: string): void {
  if (typeof document === "undefined") {
    return;
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), URL_LIFETIME_MS);
}
