// Minimum-cost circulation with convex costs, by successive shortest paths. Each arc starts at the
// flow that is cheapest for it alone. That leaves some nodes with too much and others with too
// little, and the difference is then moved along the cheapest paths.

/** Each unit of flow beyond the previous step, and up to `limit`, costs `cost`. */
export interface CostStep {
  readonly limit: number;
  readonly cost: number;
}

export interface Arc {
  readonly from: number;
  readonly to: number;
  /** Whole numbers, with rising limits and costs. The last has no limit, and no negative cost. */
  readonly steps: readonly CostStep[];
}

class Node {
  readonly links: Link[] = [];
  /** What flows in, less what flows out. */
  excess = 0;
  /** Keeps every cost that a search sees from being negative. */
  potential = 0;
  /** The rest is valid for one search. */
  search = 0;
  distance = 0;
  isSettled = false;
  via: Link | undefined;
}

/** An arc, and the flow that it has so far. */
class Link {
  flow = 0;
  /** The step in which one more unit would lie. */
  #step = 0;

  constructor(
    readonly from: Node,
    readonly to: Node,
    readonly steps: readonly CostStep[],
  ) {
    from.links.push(this);
    to.links.push(this);
    this.send(from, steps.findLast(({ cost }) => cost < 0)?.limit ?? 0);
  }

  opposite(end: Node): Node {
    return end === this.from ? this.to : this.from;
  }

  /** Sending from the arc's far end takes flow back, and with it that flow's cost. */
  costFrom(end: Node): number {
    if (end === this.from) {
      return this.steps[this.#step]?.cost ?? Infinity;
    }
    return -(this.steps[this.#lastUsedStep()]?.cost ?? -Infinity);
  }

  /** How much can be sent before the cost changes. */
  roomFrom(end: Node): number {
    return end === this.from
      ? this.#limitOf(this.#step) - this.flow
      : this.flow - this.#limitOf(this.#lastUsedStep() - 1);
  }

  send(end: Node, amount: number): void {
    end.excess -= amount;
    this.opposite(end).excess += amount;
    this.flow += end === this.from ? amount : -amount;
    this.#step = this.steps.findIndex(({ limit }) => limit > this.flow);
  }

  #lastUsedStep(): number {
    return this.flow > this.#limitOf(this.#step - 1) ? this.#step : this.#step - 1;
  }

  #limitOf(step: number): number {
    return this.steps[step]?.limit ?? 0;
  }
}

/** Each arc's flow: whole, the same into every node as out of it, and at the least total cost. */
export function cheapestCirculation(nodeCount: number, arcs: readonly Arc[]): number[] {
  const nodes = Array.from({ length: nodeCount }, () => new Node());
  const links = arcs.map(
    ({ from, to, steps }) => new Link(nodes[from] as Node, nodes[to] as Node, steps),
  );
  let searches = 0;
  for (const source of nodes) {
    while (source.excess > 0) {
      sendAlongPath(source, findNearestDeficit(source, ++searches));
    }
  }
  return links.map(({ flow }) => flow);
}

/** Dijkstra's search. It touches only the nodes that are nearer, which keeps large graphs quick. */
function findNearestDeficit(source: Node, search: number): Node {
  const queue = new MinHeap<Node>();
  const reach = (node: Node, distance: number, via?: Link): void => {
    if (distance < (node.search === search ? node.distance : Infinity)) {
      node.search = search;
      node.distance = distance;
      node.isSettled = false;
      node.via = via;
      queue.push(node, distance);
    }
  };
  reach(source, 0);

  const settled: Node[] = [];
  for (let node = queue.pop(); node !== undefined; node = queue.pop()) {
    if (node.excess < 0) {
      for (const nearer of settled) {
        nearer.potential += nearer.distance - node.distance;
      }
      return node;
    }
    if (!node.isSettled) {
      node.isSettled = true;
      settled.push(node);
      for (const link of node.links) {
        const next = link.opposite(node);
        reach(next, node.distance + link.costFrom(node) + node.potential - next.potential, link);
      }
    }
  }
  throw new Error("an excess of flow has nowhere to go, though no flow at all is a circulation");
}

function sendAlongPath(source: Node, target: Node): void {
  const path: [Link, Node][] = [];
  let amount = Math.min(source.excess, -target.excess);
  for (let node = target; node.via !== undefined;) {
    const link = node.via;
    node = link.opposite(node);
    path.push([link, node]);
    amount = Math.min(amount, link.roomFrom(node));
  }
  for (const [link, end] of path) {
    link.send(end, amount);
  }
}

interface Entry<Item> {
  readonly item: Item;
  readonly priority: number;
  readonly arrival: number;
}

/** Items of equal priority leave in the order that they came. */
class MinHeap<Item> {
  readonly #entries: Entry<Item>[] = [];
  #arrivals = 0;

  push(item: Item, priority: number): void {
    const entry = { item, priority, arrival: this.#arrivals++ };
    let hole = this.#entries.length;
    while (hole > 0 && precedes(entry, this.#at((hole - 1) >> 1))) {
      this.#entries[hole] = this.#at((hole - 1) >> 1);
      hole = (hole - 1) >> 1;
    }
    this.#entries[hole] = entry;
  }

  pop(): Item | undefined {
    const first = this.#entries[0];
    const last = this.#entries.pop();
    if (last === undefined || last === first) {
      return first?.item;
    }
    const { length } = this.#entries;
    let hole = 0;
    for (let child = 1; child < length; child = 2 * hole + 1) {
      if (child + 1 < length && precedes(this.#at(child + 1), this.#at(child))) {
        child++;
      }
      if (!precedes(this.#at(child), last)) {
        break;
      }
      this.#entries[hole] = this.#at(child);
      hole = child;
    }
    this.#entries[hole] = last;
    return first?.item;
  }

  #at(index: number): Entry<Item> {
    return this.#entries[index] as Entry<Item>;
  }
}

function precedes(a: Entry<unknown>, b: Entry<unknown>): boolean {
  return a.priority < b.priority || (a.priority === b.priority && a.arrival < b.arrival);
}
