import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { obtainCmake, obtainGenerator, obtainPatchFolder } from "../dependencies/build-tools.js";
import { obtainEngineSource } from "../dependencies/engines.js";
import { obtainUthash } from "../dependencies/uthash.js";
import { projectRoot } from "../locations.js";
import { makeEmptyFolder, readTextIfPresent } from "../support/files.js";
import { SetupError, report } from "../support/messages.js";
import { attempt, prependToPath, showLine } from "../support/programs.js";
import { buildRoot } from "./folders.js";

/** What Ninja and make print when a target is up to date. */
const NOTHING_TO_DO = /^ninja: no work to do|Re-checking globbed directories|Built target /;

export interface Configuration {
  name: string;
  variables: Record<string, string>;
  env: NodeJS.ProcessEnv;
  /** A program that runs the configure command, such as emcmake. */
  launcher?: string;
}

export interface CmakeBuild {
  name: string;
  folder: string;
  cmake: string;
  env: NodeJS.ProcessEnv;
}

async function configureArguments(folder: string, own: Record<string, string>): Promise<string[]> {
  const generator = await obtainGenerator();
  const variables = {
    CMAKE_MAKE_PROGRAM: generator.program,
    CMAKE_EXPORT_COMPILE_COMMANDS: "ON",
    SAMPLEPOINT_LUA_DIR: await obtainEngineSource("lua"),
    SAMPLEPOINT_QUICKJS_DIR: await obtainEngineSource("quickjs"),
    SAMPLEPOINT_UTHASH_DIR: await obtainUthash(),
    ...own,
  };
  const definitions = Object.entries(variables).map(([name, value]) => `-D${name}=${value}`);
  return ["-S", projectRoot, "-B", folder, "-G", generator.name, ...definitions];
}

/** Sets up a build folder, unless the same command has already done so. */
export async function configure(configuration: Configuration): Promise<CmakeBuild> {
  const { name, variables, launcher } = configuration;
  const folder = join(buildRoot(), name);
  const cmake = await obtainCmake();
  const patchFolder = await obtainPatchFolder();
  const env = patchFolder ? prependToPath(configuration.env, patchFolder) : configuration.env;

  const cmakeArguments = await configureArguments(folder, variables);
  const program = launcher ?? cmake;
  const args = launcher ? [cmake, ...cmakeArguments] : cmakeArguments;
  const stamp = join(folder, "configure-command.json");
  const command = JSON.stringify([program, ...args]);

  if (readTextIfPresent(stamp) !== command) {
    report(`configuring the ${name} build`);
    // CMake cannot change the compiler or generator of a folder that it has configured.
    makeEmptyFolder(folder);
    const { succeeded, lines } = await attempt(program, args, { env });
    if (!succeeded) {
      lines.forEach(showLine);
      throw new SetupError(`CMake could not configure the ${name} build; its output is above`);
    }
    writeFileSync(stamp, command);
  }
  return { name, folder, cmake, env };
}

/** Brings a target up to date, in silence if it already is. */
export async function buildTarget(build: CmakeBuild, target: string): Promise<void> {
  let announced = false;
  const onLine = (line: string): void => {
    if (NOTHING_TO_DO.test(line)) {
      return;
    }
    if (!announced) {
      report(`building "${target}" in the ${build.name} build`);
      announced = true;
    }
    showLine(line);
  };

  const jobs = String(availableParallelism());
  const args = ["--build", build.folder, "--target", target, "--parallel", jobs];
  const { succeeded } = await attempt(build.cmake, args, { env: build.env, onLine });
  if (!succeeded) {
    throw new SetupError(`the ${build.name} build failed; its output is above`);
  }
}
