import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";
import { test } from "node:test";
import { DEMO_ARGUMENTS, demoOptions, startDemo } from "./support/demo.js";
import { serve } from "./support/site.js";

/** Unlike fetch, this sends the path exactly as given. */
async function statusOf(url, path) {
  const [response] = await once(get(url, { path, agent: false }), "response");
  return response.resume().statusCode;
}

test("the demo serves its own files and no others", async (t) => {
  const url = await startDemo(t);
  assert.equal(new URL(url).hostname, "127.0.0.1");
  assert.equal(await statusOf(url, "/?from=readme"), 200);
  for (const path of ["/serve.ts", "/../site.ts", "/../../../package.json", "/%2e%2e/site.ts"]) {
    assert.equal(await statusOf(url, path), 404, path);
  }
});

test("the demo moves to a free port when PORT is taken", async (t) => {
  const takenPort = new URL(await serve(t, new Map())).port;
  const url = await startDemo(t, takenPort);
  assert.notEqual(new URL(url).port, takenPort);
  assert.equal(await statusOf(url, "/"), 200);
});

test("a PORT that is no number gets a one-line error", () => {
  const { status, stderr } = spawnSync(process.execPath, DEMO_ARGUMENTS, demoOptions("web"));
  assert.equal(status, 2);
  assert.match(String(stderr), /^PORT must be .*"web"\n$/);
});
