// The cache, which concurrent runs and several checkouts share.
import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { makeEmptyFolder, readTextIfPresent, writeAtomically } from "./files.js";
import { buildRoot, cacheRoot } from "./locations.js";
import { SetupError, describeError, findProgram, report, run } from "./programs.js";

const RECEIPT_NAME = "samplepoint-receipt.json";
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
async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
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

/** Keeps other runs out of this checkout's build folders and dist/. */
export function withBuildLock<T>(work: () => Promise<T>): Promise<T> {
  return withLock(buildRoot(), work);
}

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

export interface Dependency<T> {
  title: string;
  cacheName: string;
  /** By name, in order of preference. Each fills an empty folder, and says where things are. */
  sources: Record<string, (folder: string) => Promise<T>>;
  /** How the user can supply it when no source does. */
  advice: string;
}

/** Gets a dependency from the cache, or else from the first of its sources that works. */
export function obtain<T>({ title, cacheName, sources, advice }: Dependency<T>): Promise<T> {
  return cached(cacheName, async (folder) => {
    report(`getting ${title}`);
    const failures: string[] = [];
    for (const [name, install] of Object.entries(sources)) {
      makeEmptyFolder(folder);
      try {
        return await install(folder);
      } catch (error) {
        failures.push(`${name}: ${describeError(error)}`);
      }
    }
    throw new SetupError(`could not get ${title} (${failures.join("; ")}). ${advice}`);
  });
}

/** Installs conda-forge packages into `prefix`, which must not exist yet, and returns it. */
export async function installFromCondaForge(prefix: string, packages: string[]): Promise<string> {
  const client = findProgram("micromamba", "mamba", "conda");
  if (client === undefined) {
    throw new SetupError("micromamba, mamba and conda are not installed");
  }

  const downloads = join(cacheRoot(), "conda-packages");
  const env = { CONDA_PKGS_DIRS: downloads, ...process.env };
  const channel = ["--override-channels", "--channel", "conda-forge"];
  const args = ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...packages];
  await withLock(downloads, () => run(client, args, { env }));
  return prefix;
}
