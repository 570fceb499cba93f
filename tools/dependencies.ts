// What the builds and tests need besides Emscripten, and where each comes from.
import { cpSync, existsSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { installFromCondaForge, obtain } from "./cache.js";
import { unpackDebianPackages, withDebianTarball } from "./debian.js";
import { cacheRoot, projectRoot } from "./locations.js";
import {
  SetupError,
  attempt,
  describeError,
  findProgram,
  hasVersion,
  report,
  run,
} from "./programs.js";
import {
  DOTNET_TOOLS_FOLDER,
  DOTNET_TRACE_VERSION,
  INTEL_API_FOLDER,
  WASI_SYSROOT_FOLDER,
} from "./test-downloads.js";

const MINIMUM_CMAKE = "3.21";
const WASI_TARGET = "wasm32-wasi";
const WASI_BUILTINS = "libclang_rt.builtins-wasm32.a";
const DOTNET_TOOLS = ["dotnet-trace", "dotnet-counters", "dotnet-stack"];

function installProgram(name: string, condaPackage = name, cacheName = name): Promise<string> {
  const install = async (folder: string): Promise<string> =>
    join(await installFromCondaForge(join(folder, "conda"), [condaPackage]), "bin", name);
  const advice = `Install ${name} and put it on the PATH`;
  return obtain({ title: cacheName, cacheName, sources: { "conda-forge": install }, advice });
}

/** The path of a program, from the PATH or else from conda-forge. */
export async function obtainProgram(name: string, condaPackage = name): Promise<string> {
  return findProgram(name) ?? installProgram(name, condaPackage);
}

export function obtainNode(version: string): Promise<string> {
  return installProgram("node", `nodejs=${version}`, `node-${version}`);
}

export async function obtainCmake(): Promise<string> {
  const cmake = await obtainProgram("cmake");
  const { lines } = await attempt(cmake, ["--version"]);
  if (hasVersion(lines.join("\n"), MINIMUM_CMAKE)) {
    return cmake;
  }
  report(`passing over ${cmake}: it is not CMake ${MINIMUM_CMAKE} or later`);
  return installProgram("cmake");
}

export async function obtainGenerator(): Promise<{ name: string; program: string }> {
  const program = findProgram("ninja", "make") ?? (await installProgram("ninja"));
  return { name: basename(program) === "make" ? "Unix Makefiles" : "Ninja", program };
}

/** What a runtime's release.json holds, as does cmake/uthash.json. */
export interface Release {
  title: string;
  cacheName: string;
  fileName: string;
  url: string;
  /** The source package that holds the same tarball. */
  debian: { name: string; suite: string };
}

const RUNTIMES_FOLDER = join(projectRoot, "src", "runtimes");
export const RUNTIMES = JSON.parse(
  readFileSync(join(RUNTIMES_FOLDER, "runtimes.json"), "utf8"),
) as string[];

/** The folder of a release, unpatched. CMake downloads, checks and unpacks it, as for its users. */
export async function obtainSource(name: string): Promise<string> {
  const scripts = join(projectRoot, "cmake");
  const description = RUNTIMES.includes(name)
    ? join(RUNTIMES_FOLDER, name, "release.json")
    : join(scripts, `${name}.json`);
  const release = JSON.parse(readFileSync(description, "utf8")) as Release;
  const supplied = join(cacheRoot(), "supplied", release.fileName);

  async function unpack(folder: string, tarball = ""): Promise<string> {
    const variables = [
      `-Drelease=${description}`,
      `-Ddestination=${folder}`,
      `-Dtarball=${tarball}`,
    ];
    await run(await obtainCmake(), [...variables, "-P", join(scripts, "fetch.cmake")]);
    return folder;
  }

  async function fromDebian(folder: string): Promise<string> {
    await withDebianTarball(release.debian, (tarball) => unpack(folder, tarball));
    return folder;
  }

  return obtain({
    title: `the source of ${release.title}`,
    cacheName: release.cacheName,
    sources: existsSync(supplied)
      ? { supplied: unpack }
      : { Debian: fromDebian, [new URL(release.url).host]: unpack },
    advice: `Download ${release.url} and save it as ${supplied}`,
  });
}

/** The prefix that holds cmocka. */
export async function obtainCmocka(): Promise<string> {
  const chosen = (process.env.CMAKE_PREFIX_PATH ?? "").split(delimiter).filter(Boolean);
  const installed = [...chosen, "/usr/local", "/usr", "/opt/homebrew"].find((prefix) =>
    existsSync(join(prefix, "include", "cmocka.h")),
  );
  return (
    installed ??
    obtain({
      title: "cmocka",
      cacheName: "cmocka",
      sources: {
        Debian: (folder) => unpackDebianPackages(folder, ["libcmocka-dev", "libcmocka0"]),
        "conda-forge": (folder) => installFromCondaForge(join(folder, "conda"), ["cmocka"]),
      },
      advice: "Install it, and name its prefix in CMAKE_PREFIX_PATH",
    })
  );
}

/** `prefix` holds wasi-libc, and somewhere below `clangFolder` is the compiler's own library. */
function assembleSysroot(prefix: string, clangFolder: string, sysroot: string): string {
  const builtins = readdirSync(clangFolder, { recursive: true, encoding: "utf8" }).find(
    (file) => basename(file) === WASI_BUILTINS,
  );
  if (builtins === undefined) {
    throw new SetupError(`${clangFolder} holds no ${WASI_BUILTINS}`);
  }
  const copy = (from: string, ...to: string[]): void =>
    cpSync(from, join(sysroot, ...to), { recursive: true, dereference: true });

  copy(join(clangFolder, builtins), "lib", "wasi", WASI_BUILTINS);
  copy(join(prefix, "lib", WASI_TARGET), "lib", WASI_TARGET);
  copy(join(prefix, "include", WASI_TARGET), "include");
  return sysroot;
}

export function obtainWasiSysroot(): Promise<string> {
  const sdk = process.env.WASI_SDK_PATH ?? "";
  const fromSdk = async (folder: string): Promise<string> =>
    assembleSysroot(join(sdk, "share", "wasi-sysroot"), join(sdk, "lib", "clang"), folder);
  const fromSystem = async (folder: string): Promise<string> =>
    assembleSysroot("/usr", "/usr/lib/clang", folder);

  async function fromDebian(folder: string): Promise<string> {
    const root = join(folder, "debian");
    const prefix = await unpackDebianPackages(root, ["wasi-libc", "libclang-rt-dev-wasm32"]);
    assembleSysroot(prefix, join(prefix, "lib"), folder);
    rmSync(root, { recursive: true });
    return folder;
  }

  return obtain({
    title: "wasi-libc",
    cacheName: WASI_SYSROOT_FOLDER,
    sources: sdk ? { WASI_SDK_PATH: fromSdk } : { "/usr": fromSystem, Debian: fromDebian },
    advice: "Unpack a release of the wasi-sdk and set WASI_SDK_PATH to its folder",
  });
}

export function obtainDotnetTools(): Promise<string> {
  async function fromNuGet(folder: string): Promise<string> {
    const env = { ...process.env, DOTNET_NOLOGO: "1", DOTNET_CLI_TELEMETRY_OPTOUT: "1" };
    const install = ["tool", "install", "--tool-path", folder, "--version", DOTNET_TRACE_VERSION];
    for (const tool of DOTNET_TOOLS) {
      await run("dotnet", [...install, tool], { env });
    }
    return folder;
  }

  return obtain({
    title: DOTNET_TOOLS.join(", "),
    cacheName: DOTNET_TOOLS_FOLDER,
    sources: { NuGet: fromNuGet },
    advice: "The tests that need them look on the PATH instead",
  });
}

/** The prefix that holds Intel's JIT profiling library. */
export function obtainIntelApi(): Promise<string> {
  const install = (folder: string): Promise<string> =>
    installFromCondaForge(join(folder, "prefix"), ["--no-deps", "ittapi-static"]);
  return obtain({
    title: "Intel's JIT profiling library",
    cacheName: INTEL_API_FOLDER,
    sources: { "conda-forge": install },
    advice: "Only the tests of the vtune listener need it",
  });
}

/** For what only some tests need: those decide whether they may be skipped. */
export function ifPossible<T>(obtaining: Promise<T>): Promise<T | void> {
  return obtaining.catch((error: unknown) => report(describeError(error)));
}
