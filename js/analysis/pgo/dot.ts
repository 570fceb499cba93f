// One function's flow graph under two PGO profiles, in Graphviz's language.

import { printable } from "../../base/text.js";
import { countsOf, type FunctionComparison } from "./comparison.js";
import { shares } from "./overlap.js";
import type { PgoFunction } from "../../runtimes/lua/pgo/profile.js";

const LONGEST_NAME = 120;
const HUE_OF_A = 0.6;
const HUE_OF_B = 0.07;
const COLD_STYLE = "color=gray70, fontcolor=gray50";
const WIDEST_PEN = 6;

interface Weights {
  readonly a: number;
  readonly b: number;
}

export interface GraphedFunction extends FunctionComparison {
  readonly a: PgoFunction;
  readonly b: PgoFunction;
}

/** `names` says what A and B are. */
export function flowGraphDot(compared: GraphedFunction, names: readonly [string, string]): string {
  const { name, a, blockOverlap, edgeOverlap } = compared;
  const title = label(
    shortened(name),
    `block overlap ${blockOverlap.toFixed(3)}, edge overlap ${edgeOverlap.toFixed(3)}`,
    `A, blue where it is higher, is ${shortened(names[0])}`,
    `B, orange where it is higher, is ${shortened(names[1])}`,
    " ",
  );

  const blockWeights = weightsOf(compared, "blocks");
  const widestGap = blockWeights.reduce((most, each) => Math.max(most, gapOf(each)), 0);
  const blocks = a.blocks.map(({ offset, line }, index) => {
    const weights = blockWeights[index] as Weights;
    const text = label(`line ${line}, offset ${offset}`, describe(weights).join("   "));
    return `  b${index} [label=${text}, ${blockStyle(weights, widestGap)}];`;
  });

  const edgeWeights = weightsOf(compared, "edges");
  const heaviest = edgeWeights.reduce((most, each) => Math.max(most, each.a, each.b), 0);
  const edges = a.edges.map(({ from, to }, index) => {
    const weights = edgeWeights[index] as Weights;
    const text = label(...describe(weights).map((line) => `   ${line} `));
    return `  b${from} -> b${to} [label=${text}, ${edgeStyle(weights, heaviest)}];`;
  });

  return [
    "digraph flow {",
    `  graph [label=${title}, labelloc=t, fontname=Helvetica, ranksep=0.2];`,
    "  node [shape=box, style=filled, fillcolor=white, fontname=Helvetica, fontsize=11];",
    "  edge [fontname=Helvetica, fontsize=9];",
    ...blocks,
    ...edges,
    "}\n",
  ].join("\n");
}

function weightsOf({ a, b }: GraphedFunction, part: "blocks" | "edges"): Weights[] {
  const sharesOfB = shares(countsOf(b[part]));
  return shares(countsOf(a[part])).map((share, index) => ({ a: share, b: sharesOfB[index] ?? 0 }));
}

function gapOf({ a, b }: Weights): number {
  return Math.abs(a - b);
}

function describe({ a, b }: Weights): string[] {
  return [`A ${percent(a)}`, `B ${percent(b)}`];
}

/** Rare is not the same as never. */
function percent(share: number): string {
  const text = (100 * share).toFixed(1);
  if (share === 0) {
    return "0%";
  }
  return text === "0.0" ? "<0.1%" : `${text}%`;
}

function blockStyle(weights: Weights, widestGap: number): string {
  if (weights.a + weights.b === 0) {
    return COLD_STYLE;
  }
  const hue = weights.a > weights.b ? HUE_OF_A : HUE_OF_B;
  const saturation = widestGap === 0 ? 0 : (0.55 * gapOf(weights)) / widestGap;
  return `fillcolor="${hue} ${saturation.toFixed(3)} 1"`;
}

function edgeStyle({ a, b }: Weights, heaviest: number): string {
  if (a + b === 0) {
    return `${COLD_STYLE}, style=dashed`;
  }
  return `penwidth=${(1 + ((WIDEST_PEN - 1) * Math.max(a, b)) / heaviest).toFixed(1)}`;
}

function shortened(text: string): string {
  const characters = [...text];
  return characters.length > LONGEST_NAME
    ? `${characters.slice(0, LONGEST_NAME).join("")}...`
    : text;
}

/** Graphviz gives meaning to backslashes and to entities such as `&lt;`, even between quotes. */
function label(...lines: string[]): string {
  const escaped = lines.map((line) =>
    printable(line).replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;"),
  );
  return `"${escaped.join("\\n")}"`;
}
