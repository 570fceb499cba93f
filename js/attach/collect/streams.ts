import type { Readable } from "node:stream";

const ENDINGS = ["end", "close", "error"];

/** The next `size` bytes, leaving the rest unread. Undefined if the stream ends before them. */
export function readExactly(stream: Readable, size: number): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    const finish = (bytes?: Buffer): void => {
      stream.off("readable", tryToRead);
      ENDINGS.forEach((ending) => stream.off(ending, giveUp));
      resolve(bytes?.length === size ? bytes : undefined);
    };
    const giveUp = (): void => finish();
    const tryToRead = (): void => {
      const bytes = size === 0 ? Buffer.alloc(0) : (stream.read(size) as Buffer | null);
      if (bytes !== null || !stream.readable) {
        finish(bytes ?? undefined);
      }
    };
    stream.on("readable", tryToRead);
    ENDINGS.forEach((ending) => stream.on(ending, giveUp));
    tryToRead();
  });
}
