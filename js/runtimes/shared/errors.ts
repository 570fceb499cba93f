/** An error that a script raised. Its message ends with the traceback, if there is one. */
export class GuestError extends Error {
  /** The script's stack at the error, or empty. */
  readonly traceback: string;
  /** What the script raised, converted. */
  readonly value: unknown;

  constructor(
    message: string,
    traceback = "",
    ...raised: [value?: unknown, options?: ErrorOptions]
  ) {
    const [value, options] = raised;
    super(traceback === "" ? message : `${message}\n${traceback}`, options);
    this.traceback = traceback;
    // A default parameter would also replace a raised nil or undefined.
    this.value = raised.length > 0 ? value : message;
  }
}

export function messageOf(error: unknown): string {
  try {
    return error instanceof Error ? error.message : String(error);
  } catch {
    return "a JavaScript exception that has no text";
  }
}
