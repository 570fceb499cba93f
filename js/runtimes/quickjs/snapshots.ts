type Contents = ArrayLike<unknown>;

/** All that a change to a copy could alter, without looking inside its members. */
function contentsOf(copy: object): Contents {
  if (copy instanceof Map || copy instanceof Set) {
    return [...copy.entries()].flat();
  }
  if (copy instanceof Date) {
    return [copy.getTime()];
  }
  if (copy instanceof ArrayBuffer || ArrayBuffer.isView(copy)) {
    return new Uint8Array(ArrayBuffer.isView(copy) ? copy.buffer : copy).slice();
  }
  return Object.entries(copy).flat();
}

function areSame(left: Contents, right: Contents): boolean {
  const matches = (member: unknown, index: number): boolean => Object.is(member, right[index]);
  return left.length === right.length && Array.prototype.every.call(left, matches);
}

function membersIn(contents: Contents): unknown[] {
  return Array.isArray(contents) ? contents : [];
}

/** Remembers what copies held when they were made, to tell whether the host has changed them. */
export class Snapshots {
  readonly #byCopy = new WeakMap<object, Contents>();

  /** Takes in the `roots`, and all of the `copies` that they lead to. */
  take(roots: Iterable<object>, copies: ReadonlySet<unknown>): void {
    const reached = new Set(roots);
    for (const copy of reached) {
      const contents = contentsOf(copy);
      this.#byCopy.set(copy, contents);
      for (const member of membersIn(contents).filter((value) => copies.has(value))) {
        reached.add(member as object);
      }
    }
  }

  /** Whether `root` and all that it leads to are as they were. `known` grows by what is. */
  isUnchanged(root: object, known: Set<unknown>): boolean {
    const reached = new Set<unknown>([root]);
    for (const value of reached) {
      const before = known.has(value) ? undefined : this.#byCopy.get(value as object);
      if (before === undefined) {
        continue;
      }
      if (!areSame(before, contentsOf(value as object))) {
        return false;
      }
      membersIn(before).forEach((member) => reached.add(member));
    }
    reached.forEach((value) => known.add(value));
    return true;
  }
}
