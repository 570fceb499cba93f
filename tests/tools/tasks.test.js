import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { projectRoot } from "../support/locations.js";
import { runStage } from "../../tools/programs.js";
import { selectTests } from "../../tools/test.js";
import { skipUnless } from "../support/requirements.js";
import { sandbox } from "./sandbox.js";

const thisFile = fileURLToPath(import.meta.url);

test("npm test runs everything unless it is given paths", () => {
  const everything = selectTests(["--test-only"], projectRoot);
  assert.equal(everything.includesNative, true);
  assert.ok(everything.files.includes(thisFile));
  assert.ok(everything.files.every((file) => file.endsWith(".test.js")));
  assert.deepEqual(everything.runnerOptions, ["--test-only"]);

  const one = selectTests([thisFile, "--node=26"], projectRoot);
  assert.deepEqual(one, {
    includesNative: false,
    files: [thisFile],
    runnerOptions: [],
    node: "26",
  });
});

for (const [args, message] of [
  [["bake"], /^setup: error: unknown task "bake"; choose from .*\n$/],
  [["lint", "lintian"], /^setup: error: unknown tool "lintian"; choose from .*\n$/],
  [["test", "tests/nowhere"], /^setup: error: there is no test file or folder .*nowhere\n$/],
]) {
  test(`"${args.join(" ")}" gets a one-line error`, () => {
    const bootstrap = join(projectRoot, "tools", "bootstrap.js");
    const result = spawnSync(process.execPath, [bootstrap, ...args], { encoding: "utf8" });
    assert.match(result.stderr, message);
    assert.equal(result.status, 2);
  });
}

test("a stage's log is shown only if it fails", async (t) => {
  const { messages } = sandbox(t);
  await runStage("baking", "sh", ["-c", "echo mixed"]);
  assert.deepEqual(messages, []);

  await assert.rejects(runStage("baking", "sh", ["-c", "echo burnt; exit 1"]), /baking failed/);
  assert.deepEqual(messages, ["burnt"]);
});

test("a missing requirement is a skip, and a failure when all are required", (t) => {
  sandbox(t);
  delete process.env.SAMPLEPOINT_REQUIRE_ALL;
  assert.equal(skipUnless(undefined, "Chromium"), "Chromium was not found");

  process.env.SAMPLEPOINT_REQUIRE_ALL = "1";
  assert.equal(skipUnless("/opt/chromium", "Chromium"), false);
  assert.throws(() => skipUnless(undefined, "Chromium"), /Chromium was not found/);
});
