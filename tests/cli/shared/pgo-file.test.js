import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readPgoProfileFile, writePgoProfileFile } from "../../../dist/cli/shared/pgo-file.js";
import { MAX_PGO_PROFILE_SIZE } from "../../../dist/runtimes/lua/pgo/format.js";
import { diamond, profileOf } from "../../runtimes/lua/pgo/support/profiles.js";
import { scratchFolder } from "../../trace/support/scratch.js";

const PROFILE = profileOf(diamond(1, 2));

test("a profile is replaced behind its link, keeps its mode, and leaves no other file", (t) => {
  const folder = scratchFolder(t);
  const [real, link] = ["real.pgo", "link.pgo"].map((name) => join(folder, name));
  fs.writeFileSync(real, '{"format": "samplepoint-pgo"', { mode: 0o600 });
  fs.symlinkSync(real, link);
  writePgoProfileFile(link, PROFILE);

  assert.deepEqual(readPgoProfileFile(real), PROFILE);
  assert.equal(fs.statSync(real).mode & 0o777, 0o600);
  assert.deepEqual(fs.readdirSync(folder).sort(), ["link.pgo", "real.pgo"]);
});

test("a profile that cannot be written leaves the old one", (t) => {
  const path = join(scratchFolder(t), "game.pgo");
  writePgoProfileFile(path, PROFILE);
  const huge = profileOf(diamond(1, 1, { name: "x".repeat(MAX_PGO_PROFILE_SIZE) }));
  assert.throws(() => writePgoProfileFile(path, huge), /cannot write .*game\.pgo: .*32 MiB/);
  assert.deepEqual(readPgoProfileFile(path), PROFILE);
});

test("each failure names the file and the cause", (t) => {
  const folder = scratchFolder(t);
  const path = join(folder, "game.pgo");
  const fails = (action, message) => assert.throws(action, { name: "UserError", message });

  fails(() => readPgoProfileFile(path), /cannot read .*game\.pgo: no such file/);
  fails(() => readPgoProfileFile(folder), /it is a directory/);
  fails(() => writePgoProfileFile(folder, PROFILE), /cannot write .*it is a directory/);
  fails(() => writePgoProfileFile(join(path, "inner"), PROFILE), /inner: no such file/);
  fs.writeFileSync(path, "{}");
  fails(() => readPgoProfileFile(path), /game\.pgo: it is not a profile/);
  fs.truncateSync(path, MAX_PGO_PROFILE_SIZE + 1);
  fails(() => readPgoProfileFile(path), /game\.pgo: .*at most 32 MiB/);
});
