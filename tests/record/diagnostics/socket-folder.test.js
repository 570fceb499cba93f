import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, statSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { createLua } from "../../../dist/lua/index.js";

test("listening writes nothing above the socket's folder, where a user may not", async (t) => {
  const parent = mkdtempSync(join(tmpdir(), "port-"));
  mkdirSync(join(parent, "own"));
  utimesSync(parent, 1, 1);
  const listen = join(parent, "own", "game.port");
  const lua = await createLua({ perf: true, diagnostics: { listen } });
  t.after(() => {
    lua.close();
    rmSync(parent, { recursive: true });
  });
  assert.ok(statSync(listen).isSocket());
  assert.equal(statSync(parent).mtimeMs, 1000);
});
