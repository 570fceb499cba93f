import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { buildTarget, configureWasm } from "../../../tools/cmake.js";
import { withBuildLock } from "../../../tools/cache.js";
import { obtainCmake, obtainGenerator } from "../../../tools/dependencies.js";
import { obtainEmscripten } from "../../../tools/emscripten.js";
import { projectRoot } from "../../support/locations.js";
import { attempt } from "../../../tools/programs.js";

const cmake = await obtainCmake();
const generator = await obtainGenerator();
const emscripten = await obtainEmscripten();

/** Outside the checkout, and gone after the file's last test. Its name holds a space. */
export const workspace = mkdtempSync(join(tmpdir(), "samplepoint embedding-"));
after(() => rmSync(workspace, { recursive: true, force: true }));

/** `output` is on one line, since CMake wraps its messages. */
async function outcomeOf(program, args, env) {
  const { succeeded, lines } = await attempt(program, args, { env });
  return { succeeded, lines, output: lines.join(" ").replace(/\s+/g, " ") };
}

async function expectSuccess(running) {
  const outcome = await running;
  if (!outcome.succeeded) {
    throw new Error(outcome.lines.join("\n"));
  }
  return outcome;
}

/** A CMake project, built as its author would. It never downloads unless `variables` say so. */
export function outsideProject(source, { variables = {}, isWasm = false, env = {} } = {}) {
  const folder = mkdtempSync(join(workspace, "build-"));
  const fullEnv = { ...(isWasm ? emscripten.env : process.env), ...env };
  const run = (...command) => outcomeOf(command[0], command.slice(1), fullEnv);

  const launcher = isWasm ? [join(emscripten.folder, "emcmake")] : [];
  const definitions = Object.entries({
    CMAKE_MAKE_PROGRAM: generator.program,
    SAMPLEPOINT_DOWNLOAD: "OFF",
    ...variables,
  }).map(([name, value]) => `-D${name}=${value}`);

  const project = {
    folder,
    tryToConfigure: () =>
      run(...launcher, cmake, "-S", source, "-B", folder, "-G", generator.name, ...definitions),
    tryToBuild: (target = "all") =>
      run(cmake, "--build", folder, "--target", target, "-j", String(availableParallelism())),
    configure: () => expectSuccess(project.tryToConfigure()),
    async build(target) {
      await project.configure();
      return expectSuccess(project.tryToBuild(target));
    },
    install: (prefix) => expectSuccess(run(cmake, "--install", folder, "--prefix", prefix)),
  };
  return project;
}

/** Installs the package under `prefix`. */
export async function installPackage(prefix) {
  const checkout = outsideProject(projectRoot);
  await checkout.configure();
  await checkout.install(prefix);
  rmSync(checkout.folder, { recursive: true });
}

/** tests/embedding/app in our own "perf" or "plain" build, whose Lua is compiled already. */
export function buildAppInTree(variant) {
  return withBuildLock(async () => {
    const build = await configureWasm(variant);
    await buildTarget(build, "app");
    return join(build.folder, "tests/embedding/app");
  });
}
