import { rmSync } from "node:fs";
import { join } from "node:path";
import { cacheRoot } from "../locations.js";
import { makeEmptyFolder, readTextIfPresent, writeAtomically } from "./files.js";
import { withLock } from "./lock.js";

const RECEIPT_NAME = "samplepoint-receipt.json";

interface Receipt<T> {
  folder: string;
  result: T;
}

function readReceipt<T>(folder: string): Receipt<T> | undefined {
  const text = readTextIfPresent(join(folder, RECEIPT_NAME));
  const receipt = text === undefined ? undefined : (JSON.parse(text) as Receipt<T>);
  // Toolchains have their own path built in, so an entry that was moved is no use.
  return receipt?.folder === folder ? receipt : undefined;
}

/**
 * Fills the cache's folder `name` once, and from then on returns what `fill` returned, which must
 * survive JSON. The receipt is written last, so an interrupted attempt starts over.
 */
export async function cached<T>(name: string, fill: (folder: string) => Promise<T>): Promise<T> {
  const folder = join(cacheRoot(), name);

  async function fillFolder(): Promise<Receipt<T>> {
    makeEmptyFolder(folder);
    try {
      const receipt = { folder, result: await fill(folder) };
      writeAtomically(join(folder, RECEIPT_NAME), JSON.stringify(receipt));
      return receipt;
    } catch (error) {
      rmSync(folder, { recursive: true, force: true });
      throw error;
    }
  }

  const receipt =
    readReceipt<T>(folder) ??
    (await withLock(folder, async () => readReceipt<T>(folder) ?? fillFolder()));
  return receipt.result;
}
