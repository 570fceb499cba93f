import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { projectRoot } from "../../../support/locations.js";
import { patiently, workshop } from "../../../support/background.js";

const SHOP = join(projectRoot, "examples/quickjs-emscripten/main.js");

test("the example records its plugins, each under its label", patiently, async (t) => {
  const { start, profile } = workshop(t);
  const { status, stderr } = await start(process.execPath, SHOP).ended;
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });

  const { functions, labels } = profile("shop.nettrace");
  assert.ok(functions.has("hasPartner (plugins/bundles.js:7)") && functions.has("taxRate"));
  const plugins = labels[0].values.map(({ value }) => value);
  assert.ok(plugins.includes("bundles") && plugins.includes("tax"));
});
