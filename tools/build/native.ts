import { installIntelApiIfPossible } from "../dependencies/intel-api.js";
import { obtainNativeToolchain } from "../dependencies/native-toolchain.js";
import { type CmakeBuild, configure } from "./cmake.js";

/** The build of the core's unit tests, to which CMakeLists.txt adds the sanitizers. */
export async function configureNative(): Promise<CmakeBuild> {
  const { compiler, cmockaPrefix, env } = await obtainNativeToolchain();
  const intelPrefix = await installIntelApiIfPossible();
  return configure({
    name: "native",
    env,
    variables: {
      CMAKE_BUILD_TYPE: "Debug",
      CMAKE_C_COMPILER: compiler,
      CMAKE_PREFIX_PATH: [cmockaPrefix, intelPrefix].filter(Boolean).join(";"),
      SAMPLEPOINT_PERF: "ON",
      SAMPLEPOINT_TESTS: "ON",
    },
  });
}
