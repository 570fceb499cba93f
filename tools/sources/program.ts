import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installFromCondaForge } from "./conda.js";
import { unpackDebianPackages } from "./debian.js";
import { type Source, obtain } from "./obtain.js";

export interface Program {
  name: string;
  condaPackages: string[];
  /** Absent for a program that only works where Debian would install it. */
  debianPackages?: string[];
}

function shellQuote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** Debian's programs look for their libraries in /usr/lib, so each gets a script that knows better. */
function writeLaunchers(root: string, launchers: string): void {
  const libraries = join(root, "usr", "lib");
  const libraryFolders = (existsSync(libraries) ? readdirSync(libraries) : [])
    .filter((name) => name.includes("-linux-"))
    .map((name) => join(libraries, name));
  const libraryPath = shellQuote([libraries, ...libraryFolders].join(":"));

  mkdirSync(launchers);
  for (const name of readdirSync(join(root, "usr", "bin"))) {
    const program = shellQuote(join(root, "usr", "bin", name));
    const script = `#!/bin/sh\nLD_LIBRARY_PATH=${libraryPath} exec ${program} "$@"\n`;
    writeFileSync(join(launchers, name), script, { mode: 0o755 });
  }
}

function fromCondaForge(name: string, condaPackages: string[]): Source<string> {
  return {
    name: "conda-forge",
    async install(folder) {
      await installFromCondaForge(join(folder, "conda"), condaPackages);
      return join(folder, "conda", "bin", name);
    },
  };
}

function fromDebian(name: string, debianPackages: string[]): Source<string> {
  return {
    name: "Debian",
    async install(folder) {
      await unpackDebianPackages(folder, debianPackages);
      writeLaunchers(folder, join(folder, "launchers"));
      return join(folder, "launchers", name);
    },
  };
}

/** Puts a program that the machine lacks into the cache, and returns its path. */
export function obtainProgram({ name, condaPackages, debianPackages }: Program): Promise<string> {
  const sources = [fromCondaForge(name, condaPackages)];
  if (debianPackages !== undefined) {
    sources.push(fromDebian(name, debianPackages));
  }
  const advice = `Install ${name} and put it on the PATH`;
  return obtain({ title: name, cacheName: name, sources, advice });
}
