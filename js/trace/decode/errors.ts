/** The bytes are not a trace this reader can use. The message is one line that names the cause. */
export class TraceFormatError extends Error {
  override readonly name = "TraceFormatError";
}

/** A filter or a function's name matches nothing. The message says what the trace does have. */
export class TraceQueryError extends Error {
  override readonly name = "TraceQueryError";
}

export function damagedTrace(cause: string): TraceFormatError {
  return new TraceFormatError(`the trace is damaged: ${cause}`);
}

export function unsupported(found: string, supported: number): TraceFormatError {
  return new TraceFormatError(
    `${found} is not supported (this release reads version ${supported})`,
  );
}
