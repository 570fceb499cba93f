import { readFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../locations.js";
import type { Tarball } from "../sources/tarball.js";

type ReleaseName = "lua" | "quickjs" | "uthash";

export interface Release extends Tarball {
  title: string;
  /** Its folder in the cache, where CMake looks for it too. */
  cacheName: string;
}

/** A third-party release, from the list that is shared with CMake. */
export function releaseOf(name: ReleaseName): Release {
  const text = readFileSync(join(projectRoot, "cmake", "releases.json"), "utf8");
  return (JSON.parse(text) as Record<ReleaseName, Release>)[name];
}
