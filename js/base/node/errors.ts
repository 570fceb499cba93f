import { getSystemErrorMap } from "node:util";

/** A problem the user can fix. The command prints its message on one line and exits with 2. */
export class UserError extends Error {
  override readonly name = "UserError";
}

/** Whether a system call failed, as opposed to our own code. */
export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && "syscall" in error;
}

/** The cause alone, such as "no such file or directory", without Node's code, call and path. */
export function describeSystemError(error: unknown): string {
  if (!(error instanceof Error)) {
    return String(error);
  }
  const { code, errno } = error as NodeJS.ErrnoException;
  if (code === "EISDIR") {
    return "it is a directory";
  }
  const known = errno === undefined ? undefined : getSystemErrorMap().get(errno);
  return known?.[1] ?? error.message;
}
