import { realpathSync, statSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { cached, installFromCondaForge, obtain } from "./cache.js";
import { fingerprint } from "./files.js";
import { SetupError, describeError, findProgram, hasVersion, report, run } from "./programs.js";

const VERSION = "4.0.9";
const MINIMUM_VERSION = "4.0.0";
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

async function fromCondaForge(folder: string): Promise<Installation> {
  const emscripten = join(folder, "emscripten");
  const binaryen = join(folder, "binaryen");
  await installFromCondaForge(emscripten, [`emscripten=${VERSION}`]);
  // The binaryen that conda-forge pairs with this Emscripten is too old to link at -O2.
  await installFromCondaForge(binaryen, ["binaryen=121"]);
  return {
    folder: join(emscripten, "bin"),
    settings: { EM_BINARYEN_ROOT: binaryen, EMCC_CFLAGS: "-Wno-version-check" },
  };
}

async function fromEmsdk(folder: string): Promise<Installation> {
  await run("git", ["clone", "--depth=1", "--branch", VERSION, EMSDK_REPOSITORY, folder]);
  const commit = await run("git", ["rev-parse", "HEAD"], { cwd: folder });
  if (commit !== EMSDK_COMMIT) {
    throw new SetupError(`its tag ${VERSION} is commit ${commit}, not ${EMSDK_COMMIT}`);
  }
  await run(join(folder, "emsdk"), ["install", VERSION]);
  await run(join(folder, "emsdk"), ["activate", VERSION]);
  return {
    folder: join(folder, "upstream", "emscripten"),
    settings: { EM_CONFIG: join(folder, ".emscripten") },
  };
}

// Lua's errors need longjmp, and only an optimised link shows whether binaryen fits the compiler.
const PROBE_FLAGS = ["-O2", "-sSUPPORT_LONGJMP=wasm"];
const PROBE_SOURCE = `
#include <setjmp.h>
int main(void) {
    jmp_buf target;
    if (setjmp(target) == 0) longjmp(target, 1);
    return 0;
}
`;

/** Whether an environment variable changes what emcc does. */
function isEmscriptenSetting(name: string): boolean {
  return /^(EM_|EMCC_|EMSDK|(EMSCRIPTEN|LLVM|BINARYEN|NODE_JS)$)/.test(name);
}

async function checkCompiler(emcc: string, folder: string): Promise<void> {
  // On its first run, emcc reports on its own set-up before it answers.
  const version = (await run(emcc, ["-dumpversion"])).split("\n").at(-1) ?? "";
  if (!hasVersion(version, MINIMUM_VERSION)) {
    throw new SetupError(`its version is ${version}, not ${MINIMUM_VERSION} or later`);
  }
  writeFileSync(join(folder, "probe.c"), PROBE_SOURCE);
  await run(emcc, [...PROBE_FLAGS, "probe.c", "-o", "probe.cjs"], { cwd: folder });
  await run(process.execPath, ["probe.cjs"], { cwd: folder });
}

/** Why this emcc is unfit, or null. The check takes seconds, so the answer is kept. */
function findFault(emcc: string): Promise<string | null> {
  const settings = Object.entries(process.env).filter(([name]) => isEmscriptenSetting(name));
  const identity = fingerprint([realpathSync(emcc), statSync(emcc).mtimeMs, settings.sort()]);

  return cached(`emcc-check-${identity}`, async (folder) => {
    report(`checking that ${emcc} can build this project`);
    try {
      await checkCompiler(emcc, folder);
      return null;
    } catch (error) {
      return `${describeError(error)} (delete ${folder} to check again)`;
    }
  });
}

/** The folder of the emcc on the PATH, if there is one and it is fit. */
export async function findUserEmscripten(): Promise<string | undefined> {
  const emcc = findProgram("emcc");
  if (emcc === undefined) {
    return undefined;
  }
  const fault = await findFault(emcc);
  if (fault !== null) {
    report(`passing over ${emcc}: ${fault}`);
    return undefined;
  }
  return dirname(emcc);
}

export async function obtainEmscripten(): Promise<Emscripten> {
  const userFolder = await findUserEmscripten();
  if (userFolder !== undefined) {
    return { folder: userFolder, env: process.env };
  }

  const { folder, settings } = await obtain({
    title: `Emscripten ${VERSION}`,
    cacheName: `emscripten-${VERSION}`,
    sources: { "conda-forge": fromCondaForge, emsdk: fromEmsdk },
    advice: "Put emcc 4.0 or later on the PATH, or install micromamba",
  });
  // Settings meant for the user's own Emscripten would misdirect this one.
  const inherited = Object.entries(process.env).filter(([name]) => !isEmscriptenSetting(name));
  const env = {
    ...Object.fromEntries(inherited),
    ...settings,
    PATH: folder + delimiter + process.env.PATH,
  };
  return { folder, env };
}

/** One of its settings, such as LLVM_ROOT. */
export function askEmscripten({ folder, env }: Emscripten, setting: string): Promise<string> {
  return run(join(folder, "em-config"), [setting], { env });
}
