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

/** Makes `folder` hold exactly the given files, and leaves those that are already right alone. */
export function mirrorFiles(sources: Map<string, string>, folder: string): void {
  for (const name of listFiles(folder).filter((file) => !sources.has(file))) {
    fs.rmSync(join(folder, name));
  }
  for (const [name, source] of sources) {
    const content = fs.readFileSync(source);
    const copy = join(folder, name);
    if (!fs.existsSync(copy) || !content.equals(fs.readFileSync(copy))) {
      writeAtomically(copy, content);
    }
  }
}
