import { join } from "node:path";
import { installFromCondaForge } from "../sources/conda.js";
import { type Source, obtain } from "../sources/obtain.js";
import { SetupError } from "../support/messages.js";
import { prependToPath, run, showLine } from "../support/programs.js";
import { findUserEmscripten, isEmscriptenSetting } from "./user-emscripten.js";

const VERSION = "4.0.9";
const EMSDK_REPOSITORY = "https://github.com/emscripten-core/emsdk.git";
const EMSDK_COMMIT = "3bcf1dcd01f040f370e10fe673a092d9ed79ebb5";

export interface Emscripten {
  /** Holds emcc, emcmake and em-config. */
  folder: string;
  /** For wasm builds only: its PATH may lead to a node and python that are not the user's. */
  env: NodeJS.ProcessEnv;
}

interface Installation {
  folder: string;
  settings: Record<string, string>;
}

const CONDA_FORGE: Source<Installation> = {
  name: "conda-forge",
  async install(folder) {
    const emscripten = join(folder, "emscripten");
    const binaryen = join(folder, "binaryen");
    await installFromCondaForge(emscripten, [`emscripten=${VERSION}`]);
    // The binaryen that conda-forge pairs with this Emscripten is too old to link at -O2.
    await installFromCondaForge(binaryen, ["binaryen=121"]);
    return {
      folder: join(emscripten, "bin"),
      settings: { EM_BINARYEN_ROOT: binaryen, EMCC_CFLAGS: "-Wno-version-check" },
    };
  },
};

const EMSDK: Source<Installation> = {
  name: "the official emsdk",
  async install(folder) {
    await run("git", ["clone", "--depth=1", "--branch", VERSION, EMSDK_REPOSITORY, folder]);
    const commit = await run("git", ["rev-parse", "HEAD"], { cwd: folder });
    if (commit !== EMSDK_COMMIT) {
      throw new SetupError(`its tag ${VERSION} is commit ${commit}, not ${EMSDK_COMMIT}`);
    }
    await run(join(folder, "emsdk"), ["install", VERSION], { onLine: showLine });
    await run(join(folder, "emsdk"), ["activate", VERSION]);
    return {
      folder: join(folder, "upstream", "emscripten"),
      settings: { EM_CONFIG: join(folder, ".emscripten") },
    };
  },
};

export async function obtainEmscripten(): Promise<Emscripten> {
  const userFolder = await findUserEmscripten();
  if (userFolder !== undefined) {
    return { folder: userFolder, env: process.env };
  }

  const { folder, settings } = await obtain({
    title: `Emscripten ${VERSION}`,
    cacheName: `emscripten-${VERSION}`,
    sources: [CONDA_FORGE, EMSDK],
    advice: "Put emcc 4.0 or later on the PATH, or install micromamba",
  });
  // Settings meant for the user's own Emscripten would misdirect this one.
  const inherited = Object.entries(process.env).filter(([name]) => !isEmscriptenSetting(name));
  return { folder, env: prependToPath({ ...Object.fromEntries(inherited), ...settings }, folder) };
}
