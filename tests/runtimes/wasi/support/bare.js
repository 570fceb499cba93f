import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const HOST = fileURLToPath(new URL("bare-host.js", import.meta.url));

/** Runs a module under node:wasi in `folder`, recording into main.nettrace unless `env` differs. */
export function runBare(folder, args, env = {}) {
  return spawnSync(process.execPath, ["--no-warnings", HOST, ...args], {
    cwd: folder,
    env: { SAMPLEPOINT_OUTPUT: "main.nettrace", ...env },
    encoding: "utf8",
    timeout: 60_000,
  });
}
