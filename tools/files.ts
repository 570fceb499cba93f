import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

/** A name that stands for a value in the cache. */
export function fingerprint(value: unknown): string {
  return sha256(JSON.stringify(value)).slice(0, 16);
}

/** Every file below a folder, relative to it and sorted. A missing folder has none. */
export function listFiles(folder: string): string[] {
  if (!fs.existsSync(folder)) {
    return [];
  }
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) =>
      entry.isDirectory()
        ? listFiles(join(folder, entry.name)).map((file) => join(entry.name, file))
        : [entry.name],
    )
    .sort();
}

export function readTextIfPresent(path: string): string | undefined {
  return fs.existsSync(path) ? fs.readFileSync(path, "utf8") : undefined;
}

/** A reader sees the old content or the new, even if this process dies on the way. */
export function writeAtomically(path: string, content: string | Uint8Array): void {
  const partial = `${path}.${process.pid}.partial`;
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(partial, content);
  fs.renameSync(partial, path);
}

export function makeEmptyFolder(folder: string): void {
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
}

/** Leaves a copy that is already right alone, since a running test may be reading it. */
export function copyIfChanged(source: string, copy: string): void {
  const content = fs.readFileSync(source);
  if (!fs.existsSync(copy) || !content.equals(fs.readFileSync(copy))) {
    writeAtomically(copy, content);
  }
}
