import { realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cached } from "../support/cache.js";
import { fingerprint } from "../support/files.js";
import { SetupError, describeError, report } from "../support/messages.js";
import { findProgram, run } from "../support/programs.js";
import { isAtLeast, parseVersion } from "../support/versions.js";

const MINIMUM_VERSION = "4.0.0";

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
export function isEmscriptenSetting(name: string): boolean {
  return /^(EM_|EMCC_|EMSDK|(EMSCRIPTEN|LLVM|BINARYEN|NODE_JS)$)/.test(name);
}

async function checkCompiler(emcc: string, folder: string): Promise<void> {
  const version = parseVersion(await run(emcc, ["-dumpversion"]).then(lastLine));
  if (version === undefined || !isAtLeast(version, MINIMUM_VERSION)) {
    throw new SetupError(`its version is ${version ?? "unknown"}, not ${MINIMUM_VERSION} or later`);
  }
  writeFileSync(join(folder, "probe.c"), PROBE_SOURCE);
  await run(emcc, [...PROBE_FLAGS, "probe.c", "-o", "probe.cjs"], { cwd: folder });
  await run(process.execPath, ["probe.cjs"], { cwd: folder });
}

/** On its first run, emcc reports on its own set-up before it answers. */
function lastLine(text: string): string {
  return text.slice(text.lastIndexOf("\n") + 1);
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
