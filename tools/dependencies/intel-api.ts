import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { intelApiFolder } from "../locations.js";
import { installFromCondaForge } from "../sources/conda.js";
import { withDebianTarball } from "../sources/debian.js";
import { type Source, obtain } from "../sources/obtain.js";
import { describeError, report } from "../support/messages.js";
import { run } from "../support/programs.js";

const CONDA_FORGE: Source<string> = {
  name: "conda-forge",
  async install(folder) {
    const prefix = join(folder, "prefix");
    await installFromCondaForge(prefix, ["--no-deps", "ittapi-static"]);
    return prefix;
  },
};

/** Debian 12 has no package of the library, but Intel ships its source inside oneDNN. */
const DEBIAN: Source<string> = {
  name: "Debian",
  async install(folder) {
    const prefix = join(folder, "prefix");
    const source = join(folder, "source");
    for (const each of [source, join(prefix, "include"), join(prefix, "lib")]) {
      mkdirSync(each, { recursive: true });
    }
    await withDebianTarball(folder, { name: "onednn", suite: "bookworm" }, async (tarball) => {
      const members = ["--strip-components=4", "--wildcards", "*/src/common/ittnotify/*"];
      await run("tar", ["--extract", "--file", tarball, ...members], { cwd: source });
    });
    await run("cc", ["-c", "-O2", "-fPIC", "jitprofiling.c"], { cwd: source });
    const library = join(prefix, "lib", "libjitprofiling.a");
    await run("ar", ["rcs", library, "jitprofiling.o"], { cwd: source });
    copyFileSync(join(source, "jitprofiling.h"), join(prefix, "include", "jitprofiling.h"));
    rmSync(source, { recursive: true });
    return prefix;
  },
};

/** Returns its prefix. Never fails: the tests that need it decide whether they may be skipped. */
export async function installIntelApiIfPossible(): Promise<string | undefined> {
  try {
    return await obtain({
      title: "Intel's JIT profiling library",
      cacheName: basename(intelApiFolder()),
      sources: [CONDA_FORGE, DEBIAN],
      advice: "Only the tests of the vtune listener need it",
    });
  } catch (error) {
    report(describeError(error));
    return undefined;
  }
}
