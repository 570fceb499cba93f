/** An error that Lua raised. Its message ends with the traceback, if there is one. */
export class LuaError extends Error {
  override readonly name = "LuaError";
  /** The Lua stack at the error. A syntax error has none, and this is empty. */
  readonly traceback: string;
  /** What was passed to Lua's `error`, converted. */
  readonly value: unknown;

  constructor(message: string, traceback = "", value: unknown = message, options?: ErrorOptions) {
    super(traceback === "" ? message : `${message}\n${traceback}`, options);
    this.traceback = traceback;
    this.value = value;
  }
}
