export function isSource(value: unknown): value is string | Uint8Array {
  return typeof value === "string" || value instanceof Uint8Array;
}

export function checkName(name: unknown): string {
  if (typeof name !== "string") {
    throw new TypeError(`a name must be a string, not ${typeof name}`);
  }
  return name;
}

export function checkModule(name: string, module: unknown): void {
  if (module === null || !["string", "object", "function"].includes(typeof module)) {
    throw new TypeError(`module ${name} must be source, an object or a function`);
  }
}
