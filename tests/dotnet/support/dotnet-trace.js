import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findDotnetTrace } from "../../support/requirements.js";
import { TRACE } from "../../trace/support/command.js";

/** Frames that dotnet-trace adds around every stack. */
export const SCAFFOLDING = /^(Process(32|64) |\(Non-Activities\)$|Threads$|Thread \(|\w+_TIME$)/;

export function runDotnetTrace(folder, ...args) {
  return execFileSync(findDotnetTrace(), args, { cwd: folder, encoding: "utf8" });
}

/** Milliseconds by "root;...;leaf", replayed from speedscope's open and close events. */
export function convertedStacks(folder, rename = (name) => name) {
  runDotnetTrace(folder, "convert", TRACE, "--format", "speedscope");
  const { shared, profiles } = JSON.parse(readFileSync(join(folder, "game.speedscope.json")));

  const stacks = new Map();
  for (const { startValue, events } of profiles) {
    const open = [];
    let previousAt = startValue;
    for (const { type, frame, at } of events) {
      if (at > previousAt) {
        const names = open.filter((name) => !SCAFFOLDING.test(name));
        const path = names.map(rename).join(";");
        stacks.set(path, (stacks.get(path) ?? 0) + at - previousAt);
      }
      previousAt = at;
      if (type === "O") {
        open.push(shared.frames[frame].name);
      } else {
        open.pop();
      }
    }
  }
  return { stacks, threads: profiles.length };
}

export function assertAgree(theirs, ours, tolerance) {
  assert.ok(ours.size > 0);
  for (const key of new Set([...theirs.keys(), ...ours.keys()])) {
    const [their, our] = [theirs.get(key) ?? 0, ours.get(key) ?? 0];
    assert.ok(Math.abs(their - our) <= tolerance, `${key}: dotnet-trace ${their}, ours ${our}`);
  }
}
