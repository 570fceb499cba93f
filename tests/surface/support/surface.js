import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createLua } from "../../../dist/lua/index.js";
import { projectRoot } from "../../support/locations.js";
import { listFiles } from "../../../tools/files.js";
import { describeC } from "./c.js";
import { describeCmake } from "./cmake.js";
import { describeCommandLine } from "./command-line.js";
import { describeJavaScript } from "./javascript.js";

export const RECORD = join(projectRoot, "tests/surface/recorded.txt");

function describeEnvironment() {
  const sources = listFiles(join(projectRoot, "src")).map((file) => join("src", file));
  return [...sources, "cmake/cache.json"]
    .map((file) => readFileSync(join(projectRoot, file), "utf8"))
    .flatMap((text) => text.match(/(?<=")SAMPLEPOINT_\w+/g) ?? [])
    .map((name) => `env ${name}`);
}

async function describeLuaModule() {
  const lua = await createLua();
  const names = lua.run(`
    local names = {}
    for name in pairs(require("samplepoint")) do names[#names + 1] = name end
    return table.concat(names, " ")`);
  return names.split(" ").map((name) => `lua samplepoint.${name}`);
}

/** One line for each thing that is public today. */
export async function describeSurface() {
  return new Set([
    ...describeC({ isPerf: true }),
    ...describeJavaScript(),
    ...(await describeLuaModule()),
    ...describeCommandLine(),
    ...describeCmake(),
    ...describeEnvironment(),
  ]);
}

export function readRecord() {
  return readFileSync(RECORD, "utf8").split("\n").filter(Boolean);
}
