/** A failure that the user can act on. It is shown as one line, without a stack. */
export class SetupError extends Error {}

/** Progress goes to stderr: stdout belongs to the task, or to `npm pack --json`. */
export function report(message: string): void {
  console.error(`setup: ${message}`);
}

export function describeError(error: unknown): string {
  if (!(error instanceof Error)) {
    return String(error);
  }
  // fetch() says only "fetch failed", and keeps the reason in the cause.
  return error.cause instanceof Error && error.cause.message !== ""
    ? error.cause.message
    : error.message;
}
