import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** An empty folder that goes away when the test `t` ends. */
export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "samplepoint-test-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
