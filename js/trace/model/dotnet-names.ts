export interface DotNetName {
  /** The namespaces, the type and the method. */
  readonly path: readonly string[];
  /** With their parentheses. */
  readonly parameters: string;
}

/** Takes apart `Module!Space.Type[Space.Argument].Method(parameters)`. */
export function parseDotNetName(name: string): DotNetName {
  const path: string[] = [];
  let start = name.indexOf("!") + 1;
  let depth = 0;
  let end = start;
  for (; end < name.length && !(depth === 0 && name[end] === "("); end++) {
    if (name[end] === "[" || name[end] === "]") {
      depth += name[end] === "[" ? 1 : -1;
    } else if (name[end] === "." && depth === 0 && end > start) {
      // A dot at the start of a part belongs to it, as in `.ctor`.
      path.push(name.slice(start, end));
      start = end + 1;
    }
  }
  return { path: [...path, name.slice(start, end)], parameters: name.slice(end) };
}
