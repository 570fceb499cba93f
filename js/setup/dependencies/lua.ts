import { withDebianTarball } from "../sources/debian.js";
import { type Source, obtain } from "../sources/obtain.js";
import {
  adviceToSupply,
  suppliedTarball,
  unpackTarball,
  upstreamTarball,
} from "../sources/tarball.js";
import { releaseOf } from "./releases.js";

const RELEASE = releaseOf("lua");

const DEBIAN: Source<string> = {
  name: "Debian",
  async install(folder) {
    await withDebianTarball(folder, { name: "lua5.4", suite: "trixie" }, (path) =>
      unpackTarball(path, RELEASE, folder),
    );
    return folder;
  },
};

/** The folder of Lua's release, unpatched. */
export function obtainLuaSource(): Promise<string> {
  return obtain({
    title: `the source of ${RELEASE.title}`,
    cacheName: RELEASE.cacheName,
    sources: [...suppliedTarball(RELEASE), DEBIAN, upstreamTarball(RELEASE)],
    advice: adviceToSupply(RELEASE),
  });
}
