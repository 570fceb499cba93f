import type { ProfileStack, TimelineSample } from "../model/profile.js";

/** One sample for each stack, in the order of their names: drawn as a chart, they are a flame graph. */
export function sideBySide(stacks: readonly ProfileStack[]): Iterable<TimelineSample> {
  let order: number[] | undefined;
  return {
    *[Symbol.iterator]() {
      let startMs = 0;
      for (const stackIndex of (order ??= orderByNames(stacks))) {
        const stack = stacks[stackIndex] as ProfileStack;
        yield { stack, stackIndex, ms: stack.ms, startMs, labels: [] };
        startMs += stack.ms;
      }
    },
  };
}

function orderByNames(stacks: readonly ProfileStack[]): number[] {
  const paths = stacks.map(({ locations }) => locations.map(({ frame }) => frame.name));
  return [...stacks.keys()].sort((a, b) => comparePaths(paths[a] ?? [], paths[b] ?? []));
}

function comparePaths(a: readonly string[], b: readonly string[]): number {
  const depth = a.findIndex((name, at) => name !== b[at]);
  if (depth < 0) {
    return a.length - b.length;
  }
  return (a[depth] ?? "") < (b[depth] ?? "") ? -1 : 1;
}
