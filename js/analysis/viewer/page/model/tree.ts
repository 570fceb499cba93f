import { addAt } from "../../../../base/maps.js";
import { type Column, unpackColumn } from "../../../../base/number-columns.js";
import type { PackedTree } from "../../page-data.js";

export const ROOT = 0;

export function itemAt<Item>(items: ArrayLike<Item>, index: number): Item {
  const item = items[index];
  if (item === undefined) {
    throw new Error("the page's data is damaged");
  }
  return item;
}

/**
 * In depth-first order, so that all that is below a node follows it without a break. The stacks are
 * ranked by their leaves, so those at or below a node follow each other too. A node's total is then
 * the difference of two running sums, and a new selection costs nothing for each node.
 */
export class Tree {
  readonly items: Int32Array;
  readonly parents: Int32Array;
  /** For each node, the first that is not below it. */
  readonly ends: Int32Array;
  /** For each stack, its last node. */
  readonly leaves: Int32Array;
  readonly stacksByRank: Int32Array;
  /** For each node, and one after the last, how many stacks end in an earlier one. */
  readonly firstRanks: Int32Array;

  constructor({ depths, items }: PackedTree, leaves: Column) {
    this.items = unpackColumn(items, Int32Array);
    this.leaves = unpackColumn(leaves, Int32Array);
    this.parents = parentsOf(unpackColumn(depths, Int32Array));
    this.ends = endsOf(this.parents);
    this.firstRanks = firstRanksOf(this.leaves, items.length);
    this.stacksByRank = rankStacks(this.leaves, this.firstRanks);
  }

  childrenOf(node: number): number[] {
    const children = [];
    const end = this.ends[node] ?? 0;
    for (let child = node + 1; child < end; child = this.ends[child] ?? end) {
      children.push(child);
    }
    return children;
  }

  /** The items from the root's child down to `leaf`. */
  pathTo(leaf: number): number[] {
    const items = [];
    for (let node = leaf; node !== ROOT; node = this.parents[node] ?? ROOT) {
      items.push(this.items[node] ?? 0);
    }
    return items.reverse();
  }
}

function parentsOf(depths: Int32Array): Int32Array {
  const parents = new Int32Array(depths.length);
  const path = [ROOT];
  for (let node = ROOT + 1; node < depths.length; node++) {
    const depth = depths[node] ?? 1;
    parents[node] = path[depth - 1] ?? ROOT;
    path[depth] = node;
  }
  return parents;
}

function endsOf(parents: Int32Array): Int32Array {
  const ends = new Int32Array(parents.length);
  for (let node = parents.length - 1; node >= ROOT; node--) {
    const parent = parents[node] ?? ROOT;
    ends[node] ||= node + 1;
    ends[parent] ||= ends[node] ?? 0;
  }
  return ends;
}

function firstRanksOf(leaves: Int32Array, nodeCount: number): Int32Array {
  const ranks = new Int32Array(nodeCount + 1);
  leaves.forEach((leaf) => (ranks[leaf + 1] = (ranks[leaf + 1] ?? 0) + 1));
  for (let node = ROOT; node < nodeCount; node++) {
    ranks[node + 1] = (ranks[node + 1] ?? 0) + (ranks[node] ?? 0);
  }
  return ranks;
}

function rankStacks(leaves: Int32Array, firstRanks: Int32Array): Int32Array {
  const stacks = new Int32Array(leaves.length);
  const nextRanks = firstRanks.slice();
  leaves.forEach((leaf, stack) => {
    const rank = nextRanks[leaf] ?? 0;
    stacks[rank] = stack;
    nextRanks[leaf] = rank + 1;
  });
  return stacks;
}

/** A tree with the amounts of the selected samples. */
export class WeighedTree {
  readonly tree: Tree;
  /** How many steps make one of the amounts' unit. Sums of whole steps leave no rounding behind. */
  readonly stepsPerUnit: number;
  /** For each rank, the steps of all earlier stacks. */
  readonly runningSteps: Float64Array;

  constructor(tree: Tree, amountsByStack: Float64Array, stepsPerUnit: number) {
    const { stacksByRank } = tree;
    const running = new Float64Array(stacksByRank.length + 1);
    for (let rank = 0, sum = 0; rank < stacksByRank.length; rank++) {
      sum += Math.round((amountsByStack[stacksByRank[rank] ?? 0] ?? 0) * stepsPerUnit);
      running[rank + 1] = sum;
    }
    this.tree = tree;
    this.stepsPerUnit = stepsPerUnit;
    this.runningSteps = running;
  }

  selfOf(node: number): number {
    return this.#between(node, node + 1);
  }

  totalOf(node: number): number {
    return this.#between(node, this.tree.ends[node] ?? 0);
  }

  #between(first: number, end: number): number {
    const { firstRanks } = this.tree;
    const steps = this.runningSteps;
    const difference = (steps[firstRanks[end] ?? 0] ?? 0) - (steps[firstRanks[first] ?? 0] ?? 0);
    return difference / this.stepsPerUnit;
  }
}

export function sumByKey(keyCount: number, keys: Int32Array, amounts: Float64Array): Float64Array {
  const sums = new Float64Array(keyCount);
  for (let index = 0; index < keys.length; index++) {
    addAt(sums, keys[index] ?? 0, amounts[index] ?? 0);
  }
  return sums;
}

const NUMBERS_PER_RUN = 3;

/**
 * Nodes sorted under keys, such as their functions. A node below another of its key is left out,
 * so that recursion counts once. That holds for any selection, so it is worked out only once.
 */
export class Grouping {
  readonly #keyCount: number;
  /** For each node that counts: its key, and the first and the end of its stacks' ranks. */
  readonly #runs: Int32Array;

  /** `keys` are those of `nodes`, which are in order, or else of all. A negative one leaves it out. */
  constructor({ ends, firstRanks }: Tree, keyCount: number, keys: Int32Array, nodes?: Int32Array) {
    const runs = new Int32Array(NUMBERS_PER_RUN * keys.length);
    const countedUntil = new Int32Array(keyCount);
    let size = 0;
    for (let index = 0; index < keys.length; index++) {
      const node = nodes === undefined ? index : (nodes[index] ?? ROOT);
      const key = keys[index] ?? -1;
      if (node !== ROOT && key >= 0 && node >= (countedUntil[key] ?? 0)) {
        const end = ends[node] ?? 0;
        countedUntil[key] = end;
        runs[size++] = key;
        runs[size++] = firstRanks[node] ?? 0;
        runs[size++] = firstRanks[end] ?? 0;
      }
    }
    this.#keyCount = keyCount;
    this.#runs = runs.subarray(0, size);
  }

  totalsIn({ runningSteps: steps, stepsPerUnit }: WeighedTree): Float64Array {
    const runs = this.#runs;
    const sums = new Float64Array(this.#keyCount);
    for (let at = 0; at < runs.length; at += NUMBERS_PER_RUN) {
      const difference = (steps[runs[at + 2] ?? 0] ?? 0) - (steps[runs[at + 1] ?? 0] ?? 0);
      addAt(sums, runs[at] ?? 0, difference);
    }
    return sums.map((sum) => sum / stepsPerUnit);
  }
}

/** `values` by the index that each of `indexes` is. A typed array's own `map` is many times slower. */
export function lookUp(indexes: Int32Array, values: Int32Array): Int32Array {
  const found = new Int32Array(indexes.length);
  for (let at = 0; at < indexes.length; at++) {
    found[at] = values[indexes[at] ?? 0] ?? -1;
  }
  return found;
}
