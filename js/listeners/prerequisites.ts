// Finds what the addon is built against. Nothing is downloaded.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { UserError } from "../base/node/errors.js";

export interface IntelApi {
  readonly headers: string;
  readonly library: string;
}

const INTEL_LIBRARIES = ["libjitprofiling.a", "libittnotify.a"].flatMap((name) =>
  ["lib64", "lib", "lib/x86_64-linux-gnu"].map((folder) => join(folder, name)),
);

function isOfThisNode(headers: string): boolean {
  const path = join(headers, "node_version.h");
  const definition = new RegExp(`define NODE_MODULE_VERSION ${process.versions.modules}\\b`);
  return existsSync(path) && definition.test(readFileSync(path, "utf8"));
}

/** Beside Node itself, or where node-gyp keeps them. */
export function findNodeHeaders(): string {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  const found = [dirname(dirname(process.execPath)), join(cache, "node-gyp", process.versions.node)]
    .map((prefix) => resolve(prefix, "include", "node"))
    .find(isOfThisNode);
  if (found === undefined) {
    throw new UserError(
      `the headers of Node ${process.versions.node} were not found. ` +
        "Install them (on Debian, libnode-dev), or run: npx node-gyp install",
    );
  }
  return found;
}

/** In VTune's SDK, the conda environment or the system. */
export function findIntelApi(): IntelApi | undefined {
  const { VTUNE_PROFILER_DIR, CONDA_PREFIX } = process.env;
  const sdk = VTUNE_PROFILER_DIR && join(VTUNE_PROFILER_DIR, "sdk");
  return [sdk, CONDA_PREFIX, "/usr/local", "/usr"]
    .flatMap((prefix) => (prefix ? [resolve(prefix)] : []))
    .flatMap((prefix) =>
      INTEL_LIBRARIES.map((library) => ({
        headers: join(prefix, "include"),
        library: join(prefix, library),
      })),
    )
    .find(
      ({ headers, library }) => existsSync(library) && existsSync(join(headers, "jitprofiling.h")),
    );
}
