import { join } from "node:path";
import { cacheRoot } from "../locations.js";
import { withLock } from "../support/lock.js";
import { SetupError } from "../support/messages.js";
import { findProgram, run } from "../support/programs.js";

/** Installs conda-forge packages into `prefix`, which must not exist yet. */
export async function installFromCondaForge(prefix: string, packages: string[]): Promise<void> {
  const client = findProgram("micromamba", "mamba", "conda");
  if (client === undefined) {
    throw new SetupError("micromamba, mamba and conda are not installed");
  }

  const downloads = join(cacheRoot(), "conda-packages");
  const env = { CONDA_PKGS_DIRS: downloads, ...process.env };
  const channel = ["--override-channels", "--channel", "conda-forge"];
  const args = ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...packages];
  await withLock(downloads, () => run(client, args, { env }));
}
