import { pathToFileURL } from "node:url";
import { cliPath } from "../build/typescript.js";
import { runInForeground } from "../support/foreground.js";
import { buildProduct } from "./build.js";

const TRACE = "raytracer.nettrace";
const PAGE = "raytracer.html";

function samplepoint(args: string[]): Promise<number> {
  console.error(`\n$ samplepoint ${args.join(" ")}`);
  return runInForeground(process.execPath, [cliPath, ...args]);
}

export async function profileExample(reportOptions: string[]): Promise<number> {
  await buildProduct();
  const commands = [
    ["run", "examples/raytracer.lua"],
    ["report", TRACE, ...reportOptions],
    ["convert", TRACE, "--format", "html", "--sources", "-o", PAGE],
  ];
  for (const command of commands) {
    const exitCode = await samplepoint(command);
    if (exitCode !== 0) {
      return exitCode;
    }
  }
  console.error(`\nThe flame graph is in ${PAGE}: ${pathToFileURL(PAGE).href}`);
  return 0;
}
