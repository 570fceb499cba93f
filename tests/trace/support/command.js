import { spawnSync } from "node:child_process";
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scratchFolder } from "./scratch.js";

export const CLI = fileURLToPath(new URL("../../../dist/cli/main.js", import.meta.url));
export const TRACE = "game.nettrace";

/** A scratch folder that holds `bytes` as TRACE, and a function that runs samplepoint there. */
export function folderWithTrace(t, bytes) {
  const folder = scratchFolder(t);
  writeFileSync(join(folder, TRACE), bytes);
  const options = { cwd: folder, encoding: "utf8", maxBuffer: Infinity };
  return { folder, samplepoint: (...args) => spawnSync(process.execPath, [CLI, ...args], options) };
}

export function assertOneLineError({ status, stdout, stderr }, cause) {
  assert.match(stderr, cause);
  assert.match(stderr, /^[^\n]+\n$/);
  assert.equal(stdout, "");
  assert.equal(status, 2);
}
