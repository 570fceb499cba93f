import { getOrInsert } from "../../base/maps.js";
import type { Frame } from "../../trace/model/profile.js";

export interface FrameNode<Data> {
  /** Its index in `nodes`, which is above its parent's. */
  readonly id: number;
  /** Null for the root, like `frame`. */
  readonly parent: FrameNode<Data> | null;
  readonly frame: Frame | null;
  readonly data: Data;
}

/** Joins stacks by function, whatever their lines and tiers. */
export class FrameTree<Data> {
  readonly root: FrameNode<Data>;
  readonly nodes: FrameNode<Data>[] = [];
  readonly #createData: () => Data;
  /** By frame first, as there are far fewer frames than parents. */
  readonly #children = new Map<Frame, Map<FrameNode<Data>, FrameNode<Data>>>();

  constructor(createData: () => Data) {
    this.#createData = createData;
    this.root = this.#add(null, null);
  }

  has(parent: FrameNode<Data>, frame: Frame): boolean {
    return this.#children.get(frame)?.has(parent) ?? false;
  }

  child(parent: FrameNode<Data>, frame: Frame): FrameNode<Data> {
    const byParent = getOrInsert(this.#children, frame, () => new Map());
    return getOrInsert(byParent, parent, () => this.#add(parent, frame));
  }

  #add(parent: FrameNode<Data> | null, frame: Frame | null): FrameNode<Data> {
    const node = { id: this.nodes.length, parent, frame, data: this.#createData() };
    this.nodes.push(node);
    return node;
  }
}
