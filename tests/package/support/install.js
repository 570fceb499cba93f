import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { projectRoot } from "../../support/locations.js";

/** A folder outside the checkout, with the tarball of `npm pack` and `others` installed in it. */
export function installedApp(...others) {
  const app = realpathSync(mkdtempSync(join(tmpdir(), "samplepoint-package-")));

  function run(program, args, options) {
    const result = spawnSync(program, args, { cwd: app, encoding: "utf8", ...options });
    assert.equal(result.status, 0, `${program} failed:\n${result.stdout}${result.stderr}`);
    return result.stdout;
  }

  before(() => {
    // npm test has just built dist/, and other tests are reading it.
    run("npm", ["pack", "--ignore-scripts", "--pack-destination", app], { cwd: projectRoot });
    const [tarball] = readdirSync(app);
    writeFileSync(join(app, "package.json"), JSON.stringify({ private: true, type: "module" }));
    const { SAMPLEPOINT_NPM_CERTIFICATES } = process.env; // see tools/test.ts
    const env = { NODE_EXTRA_CA_CERTS: SAMPLEPOINT_NPM_CERTIFICATES, ...process.env };
    const quietly = ["--prefer-offline", "--no-audit", "--no-fund"];
    run("npm", ["install", ...quietly, `./${tarball}`, ...others], { env });
  });
  after(() => rmSync(app, { recursive: true, force: true }));

  return { app, run };
}
