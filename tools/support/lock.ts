import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { SetupError, describeError, report } from "./messages.js";

const RETRY_MS = 200;

/** A holder refreshes its lock while it lives, so one this old was left by a killed process. */
const STALE_MS = 20_000;

type Release = () => Promise<void>;

async function tryLock(path: string): Promise<Release | undefined> {
  try {
    mkdirSync(dirname(path), { recursive: true });
    return await lockfile.lock(path, { realpath: false, stale: STALE_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ELOCKED") {
      return undefined;
    }
    throw new SetupError(
      `cannot write to the cache (${describeError(error)}); set SAMPLEPOINT_CACHE to another folder`,
    );
  }
}

/** Runs `work` while no other process works on this path in the cache. */
export async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  let release = await tryLock(path);
  if (release === undefined) {
    report(`waiting for another run to finish with ${path}`);
  }
  while (release === undefined) {
    await sleep(RETRY_MS);
    release = await tryLock(path);
  }

  try {
    return await work();
  } finally {
    await release();
  }
}
