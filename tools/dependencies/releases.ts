import { readFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../locations.js";
import type { Tarball } from "../sources/tarball.js";

type ReleaseName = "lua" | "quickjs" | "uthash";

export interface Release extends Tarball {
  title: string;
  /** Its folder in the cache, where CMake looks for it too. */
  cacheName: string;
  /** The source package that holds it, with a hash of its own if Debian packs it differently. */
  debian?: { name: string; suite: string; sha256?: string };
}

/** A third-party release, from the file that is shared with CMake. */
export function releaseOf(name: ReleaseName): Release {
  const text = readFileSync(join(projectRoot, "cmake", "releases", `${name}.json`), "utf8");
  return JSON.parse(text) as Release;
}
