import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { projectRoot } from "../../support/locations.js";

export const DEMO_ARGUMENTS = ["--import", "tsx", "examples/demo/serve.ts"];

export function demoOptions(port) {
  return { cwd: projectRoot, env: { ...process.env, PORT: String(port) } };
}

/** Runs the demo's server until the test ends, and returns the URL that it prints. */
export async function startDemo(t, port = 0) {
  const server = spawn(process.execPath, DEMO_ARGUMENTS, demoOptions(port));
  t.after(() => server.kill());
  const errors = server.stderr.toArray();
  for await (const line of createInterface({ input: server.stdout })) {
    return /http:\S+/.exec(line)[0];
  }
  throw new Error(`the demo did not start: ${(await errors).join("")}`);
}
