import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cacheRoot } from "../locations.js";
import { sha256 } from "../support/files.js";
import { SetupError } from "../support/messages.js";
import { run } from "../support/programs.js";
import type { Source } from "./obtain.js";

const DOWNLOAD_TIMEOUT_MS = 120_000;

export interface Tarball {
  fileName: string;
  url: string;
  sha256: string;
}

/** Checks a tarball's hash, and unpacks what its one top folder holds into `folder`. */
export async function unpackTarball(
  path: string,
  expected: Tarball,
  folder: string,
): Promise<void> {
  const actual = sha256(readFileSync(path));
  if (actual !== expected.sha256) {
    throw new SetupError(`${basename(path)} has SHA-256 ${actual}, not ${expected.sha256}`);
  }
  await run("tar", ["-xf", path, "-C", folder, "--strip-components=1", "--no-same-owner"]);
}

async function download(url: string, path: string): Promise<void> {
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
  if (!response.ok) {
    throw new SetupError(`${url} answered ${response.status}`);
  }
  writeFileSync(path, new Uint8Array(await response.arrayBuffer()));
}

function suppliedPath(tarball: Tarball): string {
  return join(cacheRoot(), "supplied", tarball.fileName);
}

export function adviceToSupply(tarball: Tarball): string {
  return `Download ${tarball.url} and save it as ${suppliedPath(tarball)}`;
}

/** The copy that the user put in the cache by hand, as a list of one source or none. */
export function suppliedTarball(tarball: Tarball): Source<string>[] {
  const path = suppliedPath(tarball);
  const install = async (folder: string): Promise<string> => {
    await unpackTarball(path, tarball, folder);
    return folder;
  };
  return existsSync(path) ? [{ name: path, install }] : [];
}

export function upstreamTarball(tarball: Tarball): Source<string> {
  return {
    name: new URL(tarball.url).host,
    async install(folder) {
      const path = join(folder, tarball.fileName);
      await download(tarball.url, path);
      await unpackTarball(path, tarball, folder);
      rmSync(path);
      return folder;
    },
  };
}
