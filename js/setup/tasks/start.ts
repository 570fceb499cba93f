import { cliPath } from "../build/typescript.js";
import { runInForeground } from "../support/foreground.js";
import { buildProduct } from "./build.js";

function samplepoint(args: string[]): Promise<number> {
  console.error(`\n$ samplepoint ${args.join(" ")}`);
  return runInForeground(process.execPath, [cliPath, ...args]);
}

export async function profileExample(reportOptions: string[]): Promise<number> {
  await buildProduct();
  const exitCode = await samplepoint(["run", "examples/raytracer.lua"]);
  if (exitCode !== 0) {
    return exitCode;
  }
  return samplepoint(["report", "raytracer.nettrace", ...reportOptions]);
}
