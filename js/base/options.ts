export const NS_PER_MS = 1e6;
export const MIN_INTERVAL_MS = 0.01;
export const MAX_INTERVAL_MS = 60_000;
export const MIN_ALLOCATION_INTERVAL = 64;
export const MAX_ALLOCATION_INTERVAL = 2 ** 30;
export const COUNTER_PROVIDER = "System.Runtime";
export const JITERPRETER_PROVIDER = "Samplepoint-Jiterpreter";
export const MIN_COUNTER_INTERVAL_SECONDS = 0.01;
export const MAX_COUNTER_INTERVAL_SECONDS = 24 * 3600;
/** Timers overflow beyond 2^31 ms. */
export const MAX_DURATION_SECONDS = 2_000_000;
export const DEFAULT_ALLOCATION_INTERVAL = 64 * 1024;

function typeOf(value: unknown): string {
  return value === null ? "null" : typeof value;
}

export function checkNumber(name: string, value: unknown, min: number, max: number): number {
  if (typeof value !== "number") {
    throw new TypeError(`${name} must be a number, not ${typeOf(value)}`);
  }
  if (!(value >= min && value <= max)) {
    const range = `from ${String(min)} to ${String(max)}`;
    throw new RangeError(`${name} must be ${range}, not ${String(value)}`);
  }
  return value;
}

type TypeName = "boolean" | "number" | "string" | "function";

export function checkType(name: string, value: unknown, ...types: TypeName[]): void {
  if (!types.some((type) => typeof value === type)) {
    throw new TypeError(`${name} must be a ${types.join(" or ")}, not ${typeOf(value)}`);
  }
}

export function checkOptional(name: string, value: unknown, ...types: TypeName[]): void {
  if (value !== undefined) {
    checkType(name, value, ...types);
  }
}

/** A misspelt option would otherwise be ignored in silence. */
export function checkOptionNames(options: unknown, known: readonly string[]): void {
  if (typeof options !== "object" || options === null) {
    throw new TypeError(`options must be an object, not ${typeOf(options)}`);
  }
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new TypeError(`there is no option ${unknown}; the options are ${known.join(", ")}`);
  }
}
