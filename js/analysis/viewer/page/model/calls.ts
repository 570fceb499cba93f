import { getOrInsert } from "../../../../base/maps.js";
import type { Category } from "../../page-data.js";
import type { Frame } from "./names.js";
import { itemAt, ROOT, type WeighedTree } from "./tree.js";

const ROOT_FRAME: Frame = {
  index: -1,
  name: "all",
  functionName: "all",
  category: "other",
  chunk: null,
  definedLine: 0,
};

/** These two read an item of the call tree. */
export function frameIndexOf(item: number): number {
  return item >> 1;
}

export function isCompiled(item: number): boolean {
  return item % 2 === 1;
}

const noNodes = (): number[] => [];

/** A function at one place in the call tree: the nodes that differ only in tiers, joined. */
export class Call {
  readonly frame: Frame;
  readonly parent: Call | null;
  readonly self: number = 0;
  readonly total: number = 0;
  /** The part of `total` during which this function ran as generated code. */
  readonly compiled: number = 0;
  readonly #calls: WeighedTree;
  readonly #frames: readonly Frame[];
  readonly #nodes: readonly number[];
  #children: Call[] | undefined;

  constructor(
    calls: WeighedTree,
    frames: readonly Frame[],
    parent: Call | null = null,
    nodes = [ROOT],
  ) {
    const { items } = calls.tree;
    this.frame = parent ? itemAt(frames, frameIndexOf(items[nodes[0] ?? ROOT] ?? 0)) : ROOT_FRAME;
    this.parent = parent;
    for (const node of nodes) {
      const total = calls.totalOf(node);
      this.self += calls.selfOf(node);
      this.total += total;
      this.compiled += isCompiled(items[node] ?? 0) ? total : 0;
    }
    this.#calls = calls;
    this.#frames = frames;
    this.#nodes = nodes;
  }

  /** Largest first. Made on demand, as most of a large tree is never in sight. */
  get children(): readonly Call[] {
    if (this.#children === undefined) {
      const calls = this.#calls;
      const nodesByFrame = new Map<number, number[]>();
      for (const parent of this.#nodes) {
        for (const node of calls.tree.childrenOf(parent)) {
          if (calls.totalOf(node) > 0) {
            getOrInsert(nodesByFrame, frameIndexOf(calls.tree.items[node] ?? 0), noNodes).push(
              node,
            );
          }
        }
      }
      const children: Call[] = [];
      nodesByFrame.forEach((same) => children.push(new Call(calls, this.#frames, this, same)));
      this.#children = children.sort((a, b) => b.total - a.total);
    }
    return this.#children;
  }

  get category(): Category {
    return this.compiled > this.total / 2 ? "jiterpreter" : this.frame.category;
  }
}

/** Below the root. It names the same call in any view. */
export function pathTo(call: Call): Frame[] {
  const frames = [];
  for (let current = call; current.parent !== null; current = current.parent) {
    frames.push(current.frame);
  }
  return frames.reverse();
}

/** The call at the end of `path`, or the nearest to it that has any amount. */
export function follow(root: Call, path: readonly Frame[]): Call {
  let call = root;
  for (const frame of path) {
    const child = call.children.find((candidate) => candidate.frame === frame);
    if (child === undefined) {
      break;
    }
    call = child;
  }
  return call;
}
