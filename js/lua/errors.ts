/** An error that Lua raised. Its message ends with the traceback, if there is one. */
export class LuaError extends Error {
  override readonly name = "LuaError";
  /** The Lua stack at the error. A syntax error has none, and this is empty. */
  readonly traceback: string;
  /** What was passed to Lua's `error`, converted. */
  readonly value: unknown;

  constructor(
    message: string,
    traceback = "",
    ...raised: [value?: unknown, options?: ErrorOptions]
  ) {
    const [value, options] = raised;
    super(traceback === "" ? message : `${message}\n${traceback}`, options);
    this.traceback = traceback;
    // A default parameter would also replace a raised nil.
    this.value = raised.length > 0 ? value : message;
  }
}
