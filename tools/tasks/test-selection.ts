import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { listFiles } from "../support/files.js";
import { SetupError } from "../support/messages.js";

export interface TestSelection {
  includesNative: boolean;
  files: string[];
  runnerOptions: string[];
}

function testFilesAt(path: string): string[] {
  if (!existsSync(path)) {
    throw new SetupError(`there is no test file or folder ${path}`);
  }
  if (!statSync(path).isDirectory()) {
    return [path];
  }
  const files = listFiles(path).filter((file) => file.endsWith(".test.js"));
  if (files.length === 0) {
    throw new SetupError(`there is no *.test.js file in ${path}`);
  }
  return files.map((file) => join(path, file));
}

/** Reads the arguments of `npm test`: paths choose JavaScript tests, and options go to node. */
export function selectTests(args: string[], root: string): TestSelection {
  const paths = args.filter((arg) => !arg.startsWith("-"));
  const includesNative = paths.length === 0;
  return {
    includesNative,
    files: (includesNative ? ["tests"] : paths).flatMap((path) => testFilesAt(resolve(root, path))),
    runnerOptions: args.filter((arg) => arg.startsWith("-")),
  };
}
