import { withDebianTarball } from "../sources/debian.js";
import { type Source, obtain } from "../sources/obtain.js";
import {
  type Tarball,
  adviceToSupply,
  suppliedTarball,
  unpackTarball,
  upstreamTarball,
} from "../sources/tarball.js";
import { releaseOf } from "./releases.js";

const RELEASE = releaseOf("quickjs");

/** Debian packs the same release differently. */
const DEBIAN_TARBALL: Tarball = {
  ...RELEASE,
  sha256: "ec81da5b3249ed648dbc7df4a1654988910e66a118d9b71cb63534216efcfbbe",
};

const DEBIAN: Source<string> = {
  name: "Debian",
  async install(folder) {
    await withDebianTarball(folder, { name: "quickjs", suite: "trixie" }, (path) =>
      unpackTarball(path, DEBIAN_TARBALL, folder),
    );
    return folder;
  },
};

/** The folder of QuickJS's release, unpatched. */
export function obtainQuickJSSource(): Promise<string> {
  return obtain({
    title: `the source of ${RELEASE.title}`,
    cacheName: RELEASE.cacheName,
    sources: [...suppliedTarball(RELEASE), DEBIAN, upstreamTarball(RELEASE)],
    advice: adviceToSupply(RELEASE),
  });
}
