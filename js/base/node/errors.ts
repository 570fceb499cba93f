import { getSystemErrorMap } from "node:util";

type ErrorClass = new (message: string) => Error;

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

/** A UserError for a failed system call or an error of the `known` classes. Any other is our own. */
export function explained(error: unknown, failure: string, ...known: ErrorClass[]): unknown {
  return isSystemError(error) || known.some((kind) => error instanceof kind)
    ? new UserError(`${failure}: ${describeSystemError(error)}`)
    : error;
}
