// fixture.nettrace was written by version 0.1, running fixture.lua, and is never written again.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { readEvents } from "../../dist/trace/index.js";
import { CLI } from "../trace/support/command.js";
import { trimmedTo } from "./support/trimmed.js";

const TRACE = fileURLToPath(new URL("fixture.nettrace", import.meta.url));
const expected = JSON.parse(readFileSync(new URL("fixture.json", import.meta.url)));

const samplepoint = (command, options) =>
  execFileSync(process.execPath, [CLI, command, TRACE, ...options.split(" ")], {
    encoding: "utf8",
    stdio: "pipe",
  });

for (const [options, report] of Object.entries(expected.reports)) {
  test(`report ${options} gives the recorded results`, () => {
    assert.deepEqual(trimmedTo(report, JSON.parse(samplepoint("report", options))), report);
  });
}

for (const [options, lines] of Object.entries(expected.conversions)) {
  test(`convert ${options} gives the recorded stacks`, () => {
    assert.deepEqual(samplepoint("convert", options).trim().split("\n").sort(), lines);
  });
}

test("every event is read, and a custom one with its fields", () => {
  const events = readEvents(readFileSync(TRACE));
  const counts = {};
  for (const { provider, id } of events) {
    counts[`${provider}/${id}`] = (counts[`${provider}/${id}`] ?? 0) + 1;
  }
  assert.deepEqual(counts, expected.events);

  const { name, fields } = events.find(({ provider }) => provider === "TestApp");
  assert.deepEqual([name, fields], ["Happened", { Text: "héllo ✓", Number: 2.5 }]);
});
