// The entry point of every npm script. It is plain JavaScript that needs no package, so that it
// runs in a bare clone, where it installs what the TypeScript beside it needs.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import module from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const projectRoot = fileURLToPath(new URL("..", import.meta.url));

/**
 * @typedef {{ version?: string, optional?: boolean }} LockedPackage
 */

/**
 * The packages that a lock file lists, by folder.
 * @param {string} path
 * @returns {Record<string, LockedPackage>}
 */
function readLockedPackages(path) {
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {};
}

/** @returns {boolean} */
function packagesAreInstalled() {
  const wanted = readLockedPackages(join(projectRoot, "package-lock.json"));
  // npm writes this record last, so an interrupted install leaves none.
  const installed = readLockedPackages(join(projectRoot, "node_modules", ".package-lock.json"));
  return Object.entries(wanted).every(
    ([folder, { version, optional }]) =>
      folder === "" || optional || installed[folder]?.version === version,
  );
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`setup: error: ${message}`);
  process.exit(2);
}

/** @returns {void} */
function installPackages() {
  console.error("setup: installing npm packages");
  // The npm that runs us hands down its own settings, such as --dry-run, --global or --omit=dev.
  const overrides = ["--include=dev", "--no-dry-run", "--no-global"];
  // Our own "prepare" script would start this file again.
  const options = ["--ignore-scripts", "--no-save", "--no-audit", "--no-fund", "--loglevel=error"];
  const { status } = spawnSync("npm", ["install", ...overrides, ...options], {
    cwd: projectRoot,
    stdio: ["ignore", "ignore", "inherit"],
  });
  if (status !== 0) {
    fail('could not get the npm packages; run "npm ci --ignore-scripts" to see why');
  }
}

if (!("register" in module)) {
  fail(`building needs Node 20.6 or later, and this is ${process.version}`);
}
if (!packagesAreInstalled()) {
  installPackages();
}

const { register } = await import("tsx/esm/api");
register();
await import("./main.js");
