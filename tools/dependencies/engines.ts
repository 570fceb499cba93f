import { withDebianTarball } from "../sources/debian.js";
import { type Source, obtain } from "../sources/obtain.js";
import {
  adviceToSupply,
  suppliedTarball,
  unpackTarball,
  upstreamTarball,
} from "../sources/tarball.js";
import { type Release, releaseOf } from "./releases.js";

/** Debian's copy, as a list of one source or none. */
function debianTarball(release: Release): Source<string>[] {
  const { debian } = release;
  if (debian === undefined) {
    return [];
  }
  const tarball = { ...release, sha256: debian.sha256 ?? release.sha256 };
  const install = async (folder: string): Promise<string> => {
    await withDebianTarball(folder, debian, (path) => unpackTarball(path, tarball, folder));
    return folder;
  };
  return [{ name: "Debian", install }];
}

/** The folder of an engine's release, unpatched. */
export function obtainEngineSource(engine: "lua" | "quickjs"): Promise<string> {
  const release = releaseOf(engine);
  return obtain({
    title: `the source of ${release.title}`,
    cacheName: release.cacheName,
    sources: [...suppliedTarball(release), ...debianTarball(release), upstreamTarball(release)],
    advice: adviceToSupply(release),
  });
}
