import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const USUAL_PREFIXES = ["/usr/local", "/usr", "/opt/homebrew"];

/** The prefix under which the machine has `include/HEADER`. CMAKE_PREFIX_PATH comes first. */
export function findPrefixWithHeader(header: string): string | undefined {
  const chosen = (process.env.CMAKE_PREFIX_PATH ?? "").split(delimiter).filter(Boolean);
  return [...chosen, ...USUAL_PREFIXES].find((prefix) =>
    existsSync(join(prefix, "include", header)),
  );
}
