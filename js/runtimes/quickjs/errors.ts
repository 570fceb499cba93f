import { GuestError } from "../shared/errors.js";

/** An exception that a script threw and did not catch, or the reason of a rejected promise. */
export class QuickJSError extends GuestError {
  override readonly name = "QuickJSError";
}
