import { DefinedStack } from "../decode/event-reader.js";
import { getOrInsert } from "../../base/maps.js";
import { NumberTree, ROOT } from "../../base/number-tree.js";
import type { Tag } from "./profile.js";
import { TagTable } from "./tags.js";

/** A tree of this many nodes takes 20 MB. */
const NODES_BEFORE_FOLDING = 1_000_000;

export const FOLDED_RECURSION =
  "a stack is shown without its recursion, to save memory; times by function and line are exact";

/** An address, with the column at which it was sampled. */
export interface Site {
  readonly address: number;
  readonly column: number;
}

/**
 * Gives each distinct stack a number. Stacks share their beginnings, because a recursive
 * program makes a new stack at almost every sample.
 */
export class CallTree {
  /** Whether stacks that differ only in their columns are told apart, from now on. */
  keepsColumns = false;
  readonly #nodes = new NumberTree();
  /** In the tree, a site goes by a made-up address: the complement of its index, so below 0. */
  readonly #sites: Site[] = [];
  readonly #siteAddresses = new Map<string, number>();
  /** With tags, the nodes that others see are pairs of a node and a set of tags. */
  readonly #tagged: { readonly nodes: NumberTree; readonly table: TagTable } | undefined;
  #foldedStacks = 0;

  constructor(keepsTags = false) {
    this.#tagged = keepsTags ? { nodes: new NumberTree(), table: new TagTable() } : undefined;
  }

  /** How many stacks lost their repeated frames to keep the tree small. */
  get foldedStacks(): number {
    return this.#foldedStacks;
  }

  /** What one of the tree's addresses stands for. */
  siteAt(address: number): Site {
    return address < 0 ? (this.#sites[~address] as Site) : { address, column: 0 };
  }

  nodeOf(stack: DefinedStack, labels: readonly Tag[]): number {
    stack.node ??= this.#add(this.#withColumns(stack));
    return this.#tagged?.nodes.child(stack.node, this.#tagged.table.numberOf(labels)) ?? stack.node;
  }

  tagsOf(node: number): readonly Tag[] | undefined {
    return this.#tagged?.table.tagsOf(this.#tagged.nodes.itemOf(node));
  }

  /** Undefined with tags, when nodes are not those of a tree of addresses. */
  get untagged(): Pick<NumberTree, "size" | "parentOf" | "itemOf"> | undefined {
    return this.#tagged === undefined ? this.#nodes : undefined;
  }

  /** Each that any node has, once. */
  addresses(): Set<number> {
    return new Set(this.#nodes.items());
  }

  /** Each pair of addresses that follow each other in any stack, once. */
  calls(): [caller: number, callee: number][] {
    const nodes = this.#nodes;
    const callees = new Map<number, Set<number>>();
    for (let node = ROOT + 1; node < nodes.size; node++) {
      const parent = nodes.parentOf(node);
      if (parent !== ROOT) {
        getOrInsert(callees, nodes.itemOf(parent), () => new Set()).add(nodes.itemOf(node));
      }
    }
    return [...callees].flatMap(([from, all]) =>
      [...all].map((to): [number, number] => [from, to]),
    );
  }

  /** Root first. */
  addressesOf(node: number): number[] {
    const addresses: number[] = [];
    const leaf = this.#tagged?.nodes.parentOf(node) ?? node;
    for (let current = leaf; current !== ROOT; current = this.#nodes.parentOf(current)) {
      addresses.push(this.#nodes.itemOf(current));
    }
    return addresses.reverse();
  }

  #add(whole: DefinedStack): number {
    const kept = this.#nodes.size < NODES_BEFORE_FOLDING ? whole : this.#fold(whole);
    let node = ROOT;
    for (let depth = kept.depth - 1; depth >= 0; depth--) {
      node = this.#nodes.child(node, kept.addressAt(depth));
    }
    return node;
  }

  #withColumns(stack: DefinedStack): DefinedStack {
    if (!this.keepsColumns || stack.columns === undefined) {
      return stack;
    }
    const columns = stack.columns.addresses;
    return new DefinedStack(
      stack.addresses.map((address, depth) => this.#addressOfSite(address, columns[depth] ?? 0)),
    );
  }

  #addressOfSite(address: number, column: number): number {
    const add = (): number => ~(this.#sites.push({ address, column }) - 1);
    return column === 0 ? address : getOrInsert(this.#siteAddresses, `${address}:${column}`, add);
  }

  /** Keeps each address only where it is nearest the leaf, which changes no self or total time. */
  #fold(stack: DefinedStack): DefinedStack {
    const folded = [...new Set(stack.addresses)];
    this.#foldedStacks += folded.length < stack.depth ? 1 : 0;
    return new DefinedStack(folded);
  }
}
