export const MIN_INTERVAL_MS = 0.01;
export const MAX_INTERVAL_MS = 60_000;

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

export function checkOptional(name: string, value: unknown, type: "string" | "function"): void {
  if (value !== undefined && typeof value !== type) {
    throw new TypeError(`${name} must be a ${type}, not ${typeOf(value)}`);
  }
}
