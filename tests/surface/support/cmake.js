// The targets, variables and files that a project which uses the package can name.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { obtainCmake } from "../../../tools/dependencies.js";
import { projectRoot } from "../../support/locations.js";

const cmake = await obtainCmake();

const USER_PROJECT = `
  cmake_minimum_required(VERSION 3.21)
  project(user C)
  add_subdirectory("${projectRoot}" samplepoint)
  get_directory_property(targets DIRECTORY "${projectRoot}" IMPORTED_TARGETS)
  file(WRITE "\${PROJECT_BINARY_DIR}/targets" "\${targets}")`;

function describeTargetsAndVariables(folder) {
  writeFileSync(join(folder, "CMakeLists.txt"), USER_PROJECT);
  execFileSync(cmake, ["-S", folder, "-B", folder, "-DSAMPLEPOINT_DOWNLOAD=OFF"]);
  const read = (name) => readFileSync(join(folder, name), "utf8");

  const targets = read("targets").split(";");
  const variables = read("CMakeCache.txt").match(/^SAMPLEPOINT_\w+:\w+/gm);
  return [
    ...targets.map((name) => `target ${name}`),
    ...variables.map((name) => `variable ${name}`),
  ];
}

export function describeCmake() {
  // Files with a dash are for users, and those with an underscore are ours.
  const files = readdirSync(join(projectRoot, "cmake")).filter((name) => name.includes("-"));
  const folder = mkdtempSync(join(tmpdir(), "samplepoint-surface-"));
  try {
    const lines = [...describeTargetsAndVariables(folder), ...files.map((name) => `file ${name}`)];
    return lines.map((line) => `cmake ${line}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
