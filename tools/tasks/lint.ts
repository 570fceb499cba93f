import { obtainClangFormat } from "../dependencies/clang-tools.js";
import { listCFiles } from "../lint/c-files.js";
import { runClangTidy } from "../lint/clang-tidy.js";
import { SetupError, report } from "../support/messages.js";
import { runNodeTool } from "../support/node-tools.js";
import { attempt, showLine } from "../support/programs.js";

/** Tools by name. Each prints its findings, and says whether it passed. */
type Tools = Record<string, () => Promise<boolean>>;

async function runClangFormat(options: string[]): Promise<boolean> {
  const args = [...options, ...listCFiles()];
  return (await attempt(await obtainClangFormat(), args, { onLine: showLine })).succeeded;
}

const CHECKS: Tools = {
  "clang-format": () => runClangFormat(["--dry-run", "--Werror"]),
  "clang-tidy": runClangTidy,
  eslint: () => runNodeTool("eslint", ["--max-warnings=0", "."]),
  prettier: () => runNodeTool("prettier", ["--check", "--log-level=warn", "."]),
  tsc: () => runNodeTool("tsc", ["--project", "tsconfig.json"]),
};

const FORMATTERS: Tools = {
  "clang-format": () => runClangFormat(["-i"]),
  prettier: () => runNodeTool("prettier", ["--write", "--log-level=warn", "."]),
};

/** Runs the named tools, or all of them. It goes on after a failure, to show every finding. */
async function runTools(tools: Tools, names: string[]): Promise<number> {
  const known = Object.keys(tools);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new SetupError(`unknown tool "${unknown}"; choose from ${known.join(", ")}`);
  }

  const chosen = Object.entries(tools).filter(([name]) => !names.length || names.includes(name));
  const failed: string[] = [];
  for (const [name, runTool] of chosen) {
    report(`running ${name}`);
    if (!(await runTool())) {
      failed.push(name);
    }
  }

  if (failed.length > 0) {
    report(`failed: ${failed.join(", ")}`);
  }
  return failed.length > 0 ? 1 : 0;
}

export function lint(names: string[]): Promise<number> {
  return runTools(CHECKS, names);
}

export function format(names: string[]): Promise<number> {
  return runTools(FORMATTERS, names);
}
