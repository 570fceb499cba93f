import { withDebianTarball } from "../sources/debian.js";
import { type Source, obtain } from "../sources/obtain.js";
import {
  type Tarball,
  adviceToSupply,
  suppliedTarball,
  unpackTarball,
  upstreamTarball,
} from "../sources/tarball.js";

const VERSION = "5.4.7";

const TARBALL: Tarball = {
  fileName: `lua-${VERSION}.tar.gz`,
  url: `https://www.lua.org/ftp/lua-${VERSION}.tar.gz`,
  sha256: "9fbf5e28ef86c69858f6d3d34eccc32e911c1a28b4120ff3e84aaa70cfbf1e30",
};

const DEBIAN: Source<string> = {
  name: "Debian",
  async install(folder) {
    await withDebianTarball(folder, { name: "lua5.4", suite: "trixie" }, (path) =>
      unpackTarball(path, TARBALL, folder),
    );
    return folder;
  },
};

/** The folder of Lua's release, unpatched. */
export function obtainLuaSource(): Promise<string> {
  return obtain({
    title: `the source of Lua ${VERSION}`,
    cacheName: `lua-${VERSION}`,
    sources: [...suppliedTarball(TARBALL), DEBIAN, upstreamTarball(TARBALL)],
    advice: adviceToSupply(TARBALL),
  });
}
