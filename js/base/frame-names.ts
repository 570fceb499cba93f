// How a function reads, in a profile and in a PGO profile alike.

import { groupBy } from "./maps.js";

/** The names of chunks that have none but their text, so that any edit renames them. */
export const HASHED_CHUNK = /^\[string \w+\]$/;

/** What tells one script function from another. */
export interface Definition {
  readonly functionName: string;
  readonly chunk: string | null;
  readonly definedLine: number;
  readonly definedColumn: number;
}

/** A column of 0 is left out. */
export function scriptFrameName(
  functionName: string,
  chunk: string,
  line: number,
  column = 0,
): string {
  return `${functionName} (${chunk}:${line}${column === 0 ? "" : `:${column}`})`;
}

function nameWithoutColumn({ functionName, chunk, definedLine }: Definition): string {
  return chunk === null ? functionName : scriptFrameName(functionName, chunk, definedLine);
}

export function nameWithColumn(definition: Definition): string {
  const { functionName, chunk, definedLine, definedColumn } = definition;
  return chunk === null
    ? functionName
    : scriptFrameName(functionName, chunk, definedLine, definedColumn);
}

/** A way to name each of `definitions`, with a column only where two would read alike without. */
export function namerOf(definitions: Iterable<Definition>): (definition: Definition) => string {
  const twins = new Set<string>();
  for (const [name, alike] of groupBy(definitions, nameWithoutColumn)) {
    if (new Set(alike.map(({ definedColumn }) => definedColumn)).size > 1) {
      twins.add(name);
    }
  }
  return (definition) => {
    const name = nameWithoutColumn(definition);
    return twins.has(name) ? nameWithColumn(definition) : name;
  };
}
