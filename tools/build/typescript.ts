import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../locations.js";
import { fingerprint, listFiles, readTextIfPresent, writeAtomically } from "../support/files.js";
import { SetupError, report } from "../support/messages.js";
import { runNodeTool } from "../support/node-tools.js";
import { buildRoot, distFolder } from "./folders.js";
import { bundleViewer, viewerTemplatePath } from "./viewer.js";

const SETTINGS = [
  "tsconfig.json",
  "tsconfig.build.json",
  "package.json",
  "package-lock.json",
  "tools/build/viewer.ts",
];

export const cliPath = join(distFolder, "cli", "main.js");

/** Relative to js/. */
function listSources(): string[] {
  return listFiles(join(projectRoot, "js"));
}

/** Relative to dist/. */
function outputsOf(sources: string[]): string[] {
  return sources
    .filter((file) => file.endsWith(".ts") && !file.endsWith(".d.ts"))
    .filter((file) => !file.startsWith("viewer/page/"))
    .flatMap((file) => [file.replace(/\.ts$/, ".js"), file.replace(/\.ts$/, ".d.ts")]);
}

function fingerprintInputs(sources: string[]): string {
  const inputs = [...SETTINGS, ...sources.map((file) => join("js", file))];
  return fingerprint(inputs.map((file) => [file, readFileSync(join(projectRoot, file), "utf8")]));
}

/** tsc leaves the output of a deleted source behind, and `npm pack` would ship it. */
function removeOrphans(outputs: string[]): void {
  const emitted = listFiles(distFolder).filter((file) => /\.(js|d\.ts)$/.test(file));
  for (const orphan of emitted.filter((file) => !outputs.includes(file))) {
    rmSync(join(distFolder, orphan));
  }
}

/** Runs tsc and bundles the viewer only if an input changed, since even tsc's incremental mode takes seconds. */
export async function compileTypeScript(): Promise<void> {
  const sources = listSources();
  const outputs = outputsOf(sources);
  const inputs = fingerprintInputs(sources);
  const stamp = join(buildRoot(), "typescript-inputs");

  const isComplete =
    outputs.every((file) => existsSync(join(distFolder, file))) && existsSync(viewerTemplatePath);
  if (isComplete && readTextIfPresent(stamp) === inputs) {
    return;
  }

  report("compiling TypeScript");
  rmSync(stamp, { force: true });
  removeOrphans(outputs);
  if (!(await runNodeTool("tsc", ["--project", "tsconfig.build.json"]))) {
    throw new SetupError("the TypeScript build failed; its output is above");
  }
  await bundleViewer();
  chmodSync(cliPath, 0o755);
  writeAtomically(stamp, inputs);
}
