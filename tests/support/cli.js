import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLI } from "../trace/support/command.js";
import { scratchFolder } from "../trace/support/scratch.js";
import { profileOf } from "./profile.js";

/** Only ends a test that would otherwise hang. */
const GIVE_UP_AFTER_MS = 60_000;

/** A scratch folder that holds `files`, by path, with ways to use `samplepoint run` there. */
export function project(t, files) {
  const folder = scratchFolder(t);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  const defaults = { cwd: folder, timeout: GIVE_UP_AFTER_MS, killSignal: "SIGKILL" };
  const read = (path) => readFileSync(join(folder, path));

  return {
    folder,
    read,
    profile: (path = "main.nettrace") => profileOf(read(path)),
    run: (args = ["main.lua"], { nodeOptions = [], env, ...options } = {}) =>
      spawnSync(process.execPath, [...nodeOptions, CLI, "run", ...args], {
        ...defaults,
        encoding: "utf8",
        maxBuffer: Infinity,
        env: { ...process.env, ...env },
        ...options,
      }),
    start: (args = ["main.lua"]) => spawn(process.execPath, [CLI, "run", ...args], defaults),
  };
}

/** Lua that defines `busy()`, which is sampled even if the process stalls, as it has rounds. */
export const DEFINE_BUSY =
  "function busy() for _ = 1, 30 do local stop = os.clock() + 0.001; " +
  "repeat until os.clock() > stop end end\n";
