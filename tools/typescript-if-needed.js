// Each test file has its own process, which imports this first. Starting tsx takes longer than
// many of the files do, so only those that reach TypeScript get it.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";

const DIST = fileURLToPath(new URL("../dist", import.meta.url)) + sep;
/** It may also match a script in a string, which at worst starts tsx for nothing. */
const RELATIVE_IMPORT = /(?<=\b(?:from |import[ (])")\.[^"]+/g;

/**
 * Whether `file` is TypeScript, or leads to some. Such a file is imported by a name that ends in
 * .js, and that no file has.
 * @param {string} file
 * @param {Set<string>} seen
 * @returns {boolean}
 */
export function reachesTypeScript(file, seen = new Set()) {
  if (seen.has(file) || file.startsWith(DIST)) {
    return false;
  }
  seen.add(file);
  if (file.endsWith(".ts") || !existsSync(file)) {
    return true;
  }
  const imports = readFileSync(file, "utf8").match(RELATIVE_IMPORT) ?? [];
  return imports.some((path) => reachesTypeScript(join(dirname(file), path), seen));
}

const [, testFile] = process.argv;
if (testFile !== undefined && reachesTypeScript(testFile)) {
  const { register } = await import("tsx/esm/api");
  register();
}
