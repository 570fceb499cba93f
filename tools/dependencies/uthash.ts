import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unpackDebianPackages } from "../sources/debian.js";
import { type Source, obtain } from "../sources/obtain.js";
import { findPrefixWithHeader } from "../sources/system.js";
import { adviceToSupply, suppliedTarball, upstreamTarball } from "../sources/tarball.js";
import { SetupError } from "../support/messages.js";
import { releaseOf } from "./releases.js";

const HEADER = "uthash.h";
const RELEASE = releaseOf("uthash");

/** The header is copied because a wasm build must not see the rest of /usr/include. */
function copyHeader(includeFolder: string, folder: string): string {
  const header = join(includeFolder, HEADER);
  if (!readFileSync(header, "utf8").includes("HASH_NONFATAL_OOM")) {
    throw new SetupError(`${header} is too old to survive a failed allocation`);
  }
  copyFileSync(header, join(folder, HEADER));
  return folder;
}

function systemHeader(): Source<string>[] {
  const prefix = findPrefixWithHeader(HEADER);
  if (prefix === undefined) {
    return [];
  }
  const includeFolder = join(prefix, "include");
  return [{ name: includeFolder, install: async (folder) => copyHeader(includeFolder, folder) }];
}

function headerOfRelease(release: Source<string>): Source<string> {
  return {
    name: release.name,
    install: async (folder) => copyHeader(join(await release.install(folder), "src"), folder),
  };
}

const DEBIAN: Source<string> = {
  name: "Debian",
  async install(folder) {
    await unpackDebianPackages(folder, ["uthash-dev"]);
    return copyHeader(join(folder, "usr", "include"), folder);
  },
};

/** A folder that holds uthash.h. */
export function obtainUthash(): Promise<string> {
  return obtain({
    title: RELEASE.title,
    cacheName: RELEASE.cacheName,
    sources: [
      ...suppliedTarball(RELEASE).map(headerOfRelease),
      ...systemHeader(),
      DEBIAN,
      headerOfRelease(upstreamTarball(RELEASE)),
    ],
    advice: adviceToSupply(RELEASE),
  });
}
