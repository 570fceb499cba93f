import { dirname, join } from "node:path";
import { installFromCondaForge } from "../sources/conda.js";
import { unpackDebianPackages } from "../sources/debian.js";
import { type Source, obtain } from "../sources/obtain.js";
import { obtainProgram } from "../sources/program.js";
import { findPrefixWithHeader } from "../sources/system.js";
import { findProgram, prependToPath } from "../support/programs.js";

export interface NativeToolchain {
  compiler: string;
  cmockaPrefix: string;
  env: NodeJS.ProcessEnv;
}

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

function obtainCmocka(cacheName: string, sources: Source<string>[]): Promise<string> {
  const advice = "Install a C compiler and cmocka, and name cmocka's prefix in CMAKE_PREFIX_PATH";
  return obtain({ title: "cmocka", cacheName, sources, advice });
}

/** A C compiler, and a cmocka that it can link. */
export async function obtainNativeToolchain(): Promise<NativeToolchain> {
  const compiler = findProgram(process.env.CC || "cc", "gcc", "clang");
  if (compiler !== undefined) {
    const cmockaPrefix =
      findPrefixWithHeader("cmocka.h") ?? (await obtainCmocka("cmocka", [DEBIAN, CONDA_FORGE]));
    return { compiler, cmockaPrefix, env: process.env };
  }

  const gcc = await obtainProgram({ name: "gcc", condaPackages: ["gcc", "binutils"] });
  return {
    compiler: gcc,
    // This gcc has a C library of its own, which the system's cmocka may not fit.
    cmockaPrefix: await obtainCmocka("cmocka-for-conda-gcc", [CONDA_FORGE]),
    env: prependToPath(process.env, dirname(gcc)),
  };
}
