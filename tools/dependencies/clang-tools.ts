import { obtainProgram } from "../sources/program.js";
import { findProgram } from "../support/programs.js";

async function obtainClangTool(name: string, condaPackage: string): Promise<string> {
  return (
    findProgram(name) ??
    obtainProgram({ name, condaPackages: [condaPackage], debianPackages: [name] })
  );
}

export function obtainClangFormat(): Promise<string> {
  return obtainClangTool("clang-format", "clang-format");
}

export function obtainClangTidy(): Promise<string> {
  return obtainClangTool("clang-tidy", "clang-tools");
}
