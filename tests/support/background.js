import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI } from "../trace/support/command.js";
import { scratchFolder } from "../trace/support/scratch.js";
import { profileOf } from "./profile.js";

/** The options of a test that waits for other programs. Only to end a hang. */
export const patiently = { timeout: 120_000 };

function watch(child) {
  const output = { stdout: "", stderr: "" };
  for (const name of Object.keys(output)) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
      child.emit("output");
    });
  }
  const ended = once(child, "close").then(([status, signal]) => ({ status, signal, ...output }));
  return {
    pid: String(child.pid),
    ended,
    kill(signal) {
      child.kill(signal);
      return ended;
    },
    /** Resolves to the match, once either stream has one. */
    async says(pattern) {
      const match = () => pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
      while (match() === null) {
        if ((await Promise.race([once(child, "output"), ended])).stdout !== undefined && !match()) {
          throw new Error(`it ended without saying ${pattern}: ${output.stdout}${output.stderr}`);
        }
      }
      return match();
    },
  };
}

/** A scratch folder for programs that run side by side. Their sockets go there too. */
export function workshop(t, files = {}) {
  const started = [];
  t.after(() => Promise.all(started.map((program) => program.kill("SIGKILL"))));
  const folder = scratchFolder(t);
  Object.entries(files).forEach(([name, text]) => writeFileSync(join(folder, name), text));

  function start(program, ...args) {
    const env = { ...process.env, TMPDIR: folder };
    started.push(watch(spawn(program, args, { cwd: folder, env })));
    return started.at(-1);
  }
  const read = (name) => readFileSync(join(folder, name));
  return {
    folder,
    start,
    read,
    samplepoint: (...args) => start(process.execPath, CLI, ...args),
    profile: (name = "samplepoint.nettrace") => profileOf(read(name)),
  };
}
