import { GuestError } from "../shared/errors.js";

/** An error that Lua raised. A syntax error has no traceback. */
export class LuaError extends GuestError {
  override readonly name = "LuaError";
}
