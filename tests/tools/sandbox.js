import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Gives one test a folder and an empty cache, and collects the progress messages it causes. */
export function sandbox(t) {
  const folder = mkdtempSync(join(tmpdir(), "samplepoint-setup-"));
  const environment = { ...process.env };
  t.after(() => {
    Object.keys(process.env).forEach((name) => delete process.env[name]);
    Object.assign(process.env, environment);
    rmSync(folder, { recursive: true, force: true });
  });

  const cache = join(folder, "cache");
  process.env.SAMPLEPOINT_CACHE = cache;
  const messages = [];
  t.mock.method(console, "error", (message) => messages.push(message));
  return { folder, cache, messages };
}

/** Makes a shell script the only program on the PATH, and returns its folder. */
export function installOnlyProgram(folder, name, script) {
  const bin = join(folder, "bin");
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  process.env.PATH = bin;
  return bin;
}
