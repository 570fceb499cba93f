import { obtainNativeCompiler } from "../dependencies/build-tools.js";
import { obtainCmocka } from "../dependencies/cmocka.js";
import { type CmakeBuild, configure } from "./cmake.js";

/** The build of the core's unit tests, to which CMakeLists.txt adds the sanitizers. */
export async function configureNative(): Promise<CmakeBuild> {
  return configure({
    name: "native",
    env: process.env,
    variables: {
      CMAKE_BUILD_TYPE: "Debug",
      CMAKE_C_COMPILER: await obtainNativeCompiler(),
      CMAKE_PREFIX_PATH: await obtainCmocka(),
      SAMPLEPOINT_PERF: "ON",
      SAMPLEPOINT_TESTS: "ON",
    },
  });
}
