import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unpackDebianPackages } from "../sources/debian.js";
import { type Source, obtain } from "../sources/obtain.js";
import { findPrefixWithHeader } from "../sources/system.js";
import {
  type Tarball,
  adviceToSupply,
  suppliedTarball,
  upstreamTarball,
} from "../sources/tarball.js";
import { SetupError } from "../support/messages.js";

const HEADER = "uthash.h";

const TARBALL: Tarball = {
  fileName: "uthash-2.3.0.tar.gz",
  url: "https://github.com/troydhanson/uthash/archive/refs/tags/v2.3.0.tar.gz",
  sha256: "e10382ab75518bad8319eb922ad04f907cb20cccb451a3aa980c9d005e661acc",
};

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
    title: "uthash",
    cacheName: "uthash",
    sources: [
      ...suppliedTarball(TARBALL).map(headerOfRelease),
      ...systemHeader(),
      DEBIAN,
      headerOfRelease(upstreamTarball(TARBALL)),
    ],
    advice: adviceToSupply(TARBALL),
  });
}
