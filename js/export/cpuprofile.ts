// V8's .cpuprofile. Some of its readers go by the stamps of samples, and others by their number.
// So a sample that covers several intervals is split, and both come to the same times.

import { getOrInsert } from "../trace/maps.js";
import type { Frame, Profile, ProfileStack } from "../trace/profile.js";
import { FrameTree, type FrameNode } from "./frame-tree.js";
import { jsonArray } from "./json-pieces.js";
import { Numbering } from "./numbering.js";
import { samplesByThread } from "./stacks.js";

/** Splitting adds no more than this, however long the trace. */
const MAX_ADDED_SAMPLES = 1_000_000;
/** DevTools takes a stamp of 0 for none, and would find the profile empty. */
const START_MICROSECONDS = 1;

interface Hits {
  hitCount: number;
  /** Only leaves need one, and a deep tree is mostly not leaves. */
  ticksByLine?: Map<number, number>;
  readonly childIds: number[];
}

interface Sample {
  readonly node: FrameNode<Hits>;
  readonly startMicroseconds: number;
}

/** The format has one thread and no gaps, so threads follow each other and gaps are closed. */
export function* cpuprofile(profile: Profile): Generator<string> {
  const tree = new FrameTree<Hits>(() => ({ hitCount: 0, childIds: [] }));
  const samples = splitSamples(profile, tree);
  tree.nodes.forEach((node) => node.parent?.data.childIds.push(idOf(node)));
  const scripts = new Numbering<string>();

  yield `{"nodes":`;
  yield* jsonArray(tree.nodes, (node) => ({
    id: idOf(node),
    callFrame: callFrame(node.frame, scripts),
    hitCount: node.data.hitCount,
    children: node.data.childIds,
    positionTicks: positionTicks(node.data),
  }));
  const endTime = START_MICROSECONDS + (samples.at(-1)?.startMicroseconds ?? 0);
  yield `,"startTime":${START_MICROSECONDS},"endTime":${endTime},"samples":`;
  yield* jsonArray(samples, ({ node }) => idOf(node));
  yield `,"timeDeltas":`;
  yield* jsonArray(
    samples.entries(),
    ([index, sample]) => sample.startMicroseconds - (samples[index - 1]?.startMicroseconds ?? 0),
  );
  yield "}\n";
}

function idOf(node: FrameNode<Hits>): number {
  return node.id + 1;
}

function positionTicks({ ticksByLine }: Hits): object[] | undefined {
  return ticksByLine && [...ticksByLine].map(([line, ticks]) => ({ line, ticks }));
}

function splitSamples(profile: Profile, tree: FrameTree<Hits>): Sample[] {
  const timeline = [...samplesByThread(profile).values()].flat();
  const stepMs = Math.max(profile.intervalMs, profile.durationMs / MAX_ADDED_SAMPLES);
  const leaves = new Map<ProfileStack, Leaf>();
  const samples: Sample[] = [];
  let elapsedMs = 0;

  for (const { stack, ms } of timeline) {
    const { node, line } = getOrInsert(leaves, stack, () => leafOf(stack, tree));
    const count = Math.max(Math.round(ms / stepMs), 1);
    for (let part = 0; part < count; part++) {
      samples.push({ node, startMicroseconds: toMicroseconds(elapsedMs + (ms * part) / count) });
    }
    elapsedMs += ms;
    node.data.hitCount += count;
    if (line > 0) {
      const ticksByLine = (node.data.ticksByLine ??= new Map<number, number>());
      ticksByLine.set(line, (ticksByLine.get(line) ?? 0) + count);
    }
  }
  if (samples.length > 0) {
    // A sample lasts until the next, so the last needs one after it.
    samples.push({ node: tree.root, startMicroseconds: toMicroseconds(elapsedMs) });
  }
  return samples;
}

interface Leaf {
  readonly node: FrameNode<Hits>;
  readonly line: number;
}

function leafOf({ locations }: ProfileStack, tree: FrameTree<Hits>): Leaf {
  const node = locations.reduce((parent, { frame }) => tree.child(parent, frame), tree.root);
  return { node, line: locations.at(-1)?.line ?? 0 };
}

function toMicroseconds(ms: number): number {
  return Math.round(ms * 1000);
}

/** Here lines and columns count from 0, and -1 means none. */
function callFrame(frame: Frame | null, scripts: Numbering<string>): object {
  const functionName = frame?.functionName ?? "(root)";
  if (frame === null || frame.chunk === null) {
    return { functionName, scriptId: "0", url: "", lineNumber: -1, columnNumber: -1 };
  }
  return {
    functionName,
    scriptId: String(scripts.numberOf(frame.chunk) + 1),
    url: frame.chunk,
    lineNumber: Math.max(frame.definedLine - 1, 0),
    columnNumber: 0,
  };
}
