import { cached } from "../support/cache.js";
import { makeEmptyFolder } from "../support/files.js";
import { SetupError, describeError, report } from "../support/messages.js";

export interface Source<T> {
  name: string;
  /** Installs into an empty folder, and says where things are in it. */
  install(folder: string): Promise<T>;
}

export interface Dependency<T> {
  title: string;
  cacheName: string;
  /** In order of preference. */
  sources: Source<T>[];
  /** How the user can supply it when no source does. */
  advice: string;
}

/** Gets a dependency from the cache, or else from the first of its sources that works. */
export function obtain<T>({ title, cacheName, sources, advice }: Dependency<T>): Promise<T> {
  return cached(cacheName, async (folder) => {
    const failures: string[] = [];
    for (const source of sources) {
      report(`getting ${title} from ${source.name}`);
      makeEmptyFolder(folder);
      try {
        return await source.install(folder);
      } catch (error) {
        report(`  ${describeError(error)}`);
        failures.push(`${source.name}: ${describeError(error)}`);
      }
    }
    throw new SetupError(`could not get ${title} (${failures.join("; ")}). ${advice}`);
  });
}
