import { GuestError } from "../host/errors.js";

/** An error that Lua raised. A syntax error has no traceback. */
export class LuaError extends GuestError {
  override readonly name = "LuaError";
}
