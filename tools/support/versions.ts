/** The first dotted number in a program's `--version` text. */
export function parseVersion(text: string): string | undefined {
  return /\d+(\.\d+)+/.exec(text)?.[0];
}

export function isAtLeast(version: string, minimum: string): boolean {
  return version.localeCompare(minimum, "en", { numeric: true }) >= 0;
}
