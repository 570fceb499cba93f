import { dirname } from "node:path";
import { obtainProgram } from "../sources/program.js";
import { report } from "../support/messages.js";
import { attempt, findProgram } from "../support/programs.js";
import { isAtLeast, parseVersion } from "../support/versions.js";

const MINIMUM_CMAKE = "3.21";

export interface Generator {
  name: "Ninja" | "Unix Makefiles";
  program: string;
}

export async function obtainCmake(): Promise<string> {
  const cmake = findProgram("cmake");
  if (cmake !== undefined) {
    const { lines } = await attempt(cmake, ["--version"]);
    if (isAtLeast(parseVersion(lines.join("\n")) ?? "0", MINIMUM_CMAKE)) {
      return cmake;
    }
    report(`passing over ${cmake}: it is not CMake ${MINIMUM_CMAKE} or later`);
  }
  return obtainProgram({
    name: "cmake",
    condaPackages: ["cmake"],
    debianPackages: ["cmake", "cmake-data"],
  });
}

export async function obtainGenerator(): Promise<Generator> {
  const ninja = findProgram("ninja");
  const make = findProgram("make");
  if (ninja === undefined && make !== undefined) {
    return { name: "Unix Makefiles", program: make };
  }
  const program =
    ninja ??
    (await obtainProgram({
      name: "ninja",
      condaPackages: ["ninja"],
      debianPackages: ["ninja-build"],
    }));
  return { name: "Ninja", program };
}

/** A folder to add to the PATH, if the machine has no program that can apply a patch. */
export async function obtainPatchFolder(): Promise<string | undefined> {
  if (findProgram("patch", "git") !== undefined) {
    return undefined;
  }
  const patch = { name: "patch", condaPackages: ["patch"], debianPackages: ["patch"] };
  return dirname(await obtainProgram(patch));
}
