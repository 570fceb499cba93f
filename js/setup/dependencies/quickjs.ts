import { withDebianTarball } from "../sources/debian.js";
import { type Source, obtain } from "../sources/obtain.js";
import {
  type Tarball,
  adviceToSupply,
  suppliedTarball,
  unpackTarball,
  upstreamTarball,
} from "../sources/tarball.js";

const VERSION = "2025-04-26";

const TARBALL: Tarball = {
  fileName: `quickjs-${VERSION}.tar.xz`,
  url: `https://bellard.org/quickjs/quickjs-${VERSION}.tar.xz`,
  sha256: "2f20074c25166ef6f781f381c50d57b502cb85d470d639abccebbef7954c83bf",
};

/** Debian packs the same release differently. */
const DEBIAN_TARBALL: Tarball = {
  ...TARBALL,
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
    title: `the source of QuickJS ${VERSION}`,
    cacheName: `quickjs-${VERSION}`,
    sources: [...suppliedTarball(TARBALL), DEBIAN, upstreamTarball(TARBALL)],
    advice: adviceToSupply(TARBALL),
  });
}
