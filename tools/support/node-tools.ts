import { join } from "node:path";
import { projectRoot } from "../locations.js";
import { attempt, showLine } from "./programs.js";

/** Runs a program from node_modules in the project's root, and says whether it succeeded. */
export async function runNodeTool(name: string, args: string[]): Promise<boolean> {
  const script = join(projectRoot, "node_modules", ".bin", name);
  const options = { cwd: projectRoot, onLine: showLine };
  return (await attempt(process.execPath, [script, ...args], options)).succeeded;
}
