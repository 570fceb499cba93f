import { join } from "node:path";
import { installFromCondaForge } from "../sources/conda.js";
import { unpackDebianPackages } from "../sources/debian.js";
import { type Source, obtain } from "../sources/obtain.js";
import { findPrefixWithHeader } from "../sources/system.js";

const DEBIAN: Source<string> = {
  name: "Debian",
  async install(folder) {
    await unpackDebianPackages(folder, ["libcmocka-dev", "libcmocka0"]);
    return join(folder, "usr");
  },
};

const CONDA_FORGE: Source<string> = {
  name: "conda-forge",
  async install(folder) {
    const prefix = join(folder, "conda");
    await installFromCondaForge(prefix, ["cmocka"]);
    return prefix;
  },
};

/** The prefix that holds cmocka's header and library. */
export async function obtainCmocka(): Promise<string> {
  return (
    findPrefixWithHeader("cmocka.h") ??
    obtain({
      title: "cmocka",
      cacheName: "cmocka",
      sources: [DEBIAN, CONDA_FORGE],
      advice: "Install cmocka, and name its prefix in CMAKE_PREFIX_PATH if that is an unusual one",
    })
  );
}
