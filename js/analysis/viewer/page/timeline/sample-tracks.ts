// The tracks that are drawn from the samples of time.

import { formatMs, formatShare } from "../../format.js";
import { THREAD_KEY } from "../../page-data.js";
import { FRAME_LABEL } from "../../../../base/slow-frames.js";
import { printable } from "../../../../base/text.js";
import { addAt, groupBy, sumOf } from "../../../../base/maps.js";
import type { Range } from "../model/measure.js";
import { CATEGORIES, CATEGORY_NAMES, labelName, shortName } from "../model/names.js";
import { labelsWithKey, type Round } from "../model/rounds.js";
import type { Scene, Trace } from "../model/scene.js";
import { selectedLabelSets } from "../model/selection.js";
import { itemAt } from "../model/tree.js";
import type { Brush, Curve } from "../parts/plot.js";
import { Columns, maxOf, overlaps, type Track } from "./track.js";

const SLOW_BAR_PIXELS = 3;
const MAX_LABEL_TRACKS = 16;
const LABEL_COLOURS = [
  "native",
  "scope",
  "type",
  "jiterpreter",
  "compile",
  "interpreter",
  "foreign",
];

/**
 * A bar for each frame. Where many share a pixel, the longest shows. Heights go by the square root
 * of the time, or one long load would flatten all the rest.
 */
export function roundTrack(trace: Trace): Track {
  const { rounds, data } = trace;
  const longestOf = (some: readonly Round[]): Round | undefined =>
    some.reduce<Round | undefined>(
      (best, one) => (one.ms > (best?.ms ?? -1) ? one : best),
      undefined,
    );
  const within = (range: Range): Round[] => rounds.all.filter((round) => overlaps(round, range));
  const roundAt: (spot: { ms: number; near: Range }) => Round | undefined = ({ ms, near }) => {
    const nearby = within(near);
    // Only where bars are too thin to aim at does a longer neighbour take the click.
    const hit = nearby.find((round) => overlaps(round, { fromMs: ms, toMs: ms }));
    const isWide = hit !== undefined && hit.toMs - hit.fromMs > (near.toMs - near.fromMs) / 2;
    return isWide ? hit : longestOf(nearby);
  };
  return {
    name: `${rounds.noun}s`,
    heightPixels: 44,
    draw(range, count) {
      const columns = new Columns(range, count);
      const byColumn = groupBy(within(range), ({ fromMs }) => columns.at(fromMs));
      const bars = [...byColumn.values()].flatMap((some) => longestOf(some) ?? []);
      const maxMs = maxOf(bars.map(({ ms }) => ms));
      const paint = (brush: Brush): void => {
        for (const round of bars.toSorted((a, b) => a.ms - b.ms)) {
          const height = Math.max(brush.height * Math.sqrt(round.ms / maxMs), 1);
          const [colour, width] = rounds.slow.has(round) ? ["bad", SLOW_BAR_PIXELS] : ["bar", 1];
          brush.box(round, brush.height - height, height, colour, width);
        }
      };
      return { paint, note: formatMs(maxMs) };
    },
    describe(spot) {
      const round = roundAt(spot);
      if (round === undefined) {
        return undefined;
      }
      const { name, ms } = rounds.leaderOf(round, data.labelSets);
      const ratio = (round.ms / rounds.medianMs).toFixed(1);
      return [
        `${round.name}: ${formatMs(round.ms)}`,
        ...(rounds.medianMs > 0 ? [`${ratio} times the median, ${formatMs(rounds.medianMs)}`] : []),
        `Most self time: ${name}, ${formatShare(ms, round.ms)}`,
      ];
    },
    pick(spot) {
      const round = roundAt(spot);
      return round && trace.stateOfRound(round);
    },
  };
}

interface Layer {
  readonly colour: string;
  readonly values: Float64Array;
}

/** Busy time, stacked by the kind of its leaf. What lacks the selected label is grey. */
export function activityTrack({ time, data, rounds }: Trace): Track {
  // A frame has the band to show it.
  const labelOf = ({ state: { selection } }: Scene): number | undefined =>
    rounds.selectedIn(selection) ? undefined : selection.label;
  return {
    name: "Activity",
    heightPixels: 36,
    inputsOf: (scene) => [labelOf(scene)],
    draw(range, count, scene) {
      const columns = new Columns(range, count);
      const isSelected = selectedLabelSets({ label: labelOf(scene) }, data.labelSets);
      const layers = [...CATEGORIES, "faint"].map((colour) => ({
        colour,
        values: columns.zeros(),
      }));
      for (let sample = 0; sample < time.count; sample++) {
        if (!time.isIdle(sample)) {
          const isColoured = isSelected[time.labelSets[sample] ?? 0] === 1;
          const layer = layers[
            isColoured ? time.categoryIndexOf(sample) : CATEGORIES.length
          ] as Layer;
          columns.cover(layer.values, time.startsMs[sample] ?? 0, time.endsMs[sample] ?? 0);
        }
      }
      const heights = columns.zeros();
      const curves = layers
        .filter(({ values }) => maxOf(values) > 0)
        .map(({ colour, values }): Curve => {
          values.forEach((value, column) => addAt(heights, column, value));
          return { colour, values: heights.slice(), isSolid: true };
        });
      return { atMs: columns.edges(), curves: curves.reverse(), max: maxOf(heights, 1) };
    },
    describe({ near }) {
      const amounts = new Float64Array(CATEGORIES.length);
      for (let sample = 0; sample < time.count; sample++) {
        addAt(amounts, time.categoryIndexOf(sample), time.amountIn(sample, near));
      }
      const allMs = sumOf(amounts, (ms) => ms);
      const lines = CATEGORIES.map((category, index) => ({ category, ms: itemAt(amounts, index) }))
        .filter(({ ms }) => ms > 0)
        .sort((a, b) => b.ms - a.ms)
        .map(({ category, ms }) => `${CATEGORY_NAMES[category]} ${formatShare(ms, allMs)}`);
      return lines.length > 0 ? lines : undefined;
    },
  };
}

/** When the chosen function was on the stack. */
export function functionTrack({ time }: Trace): Track {
  return {
    name: "Function",
    heightPixels: 14,
    inputsOf: ({ choice }) => [choice?.frame],
    draw(range, count, { choice }) {
      const columns = new Columns(range, count);
      const hasFrame = time.stacksWith(choice?.frame);
      const values = columns.zeros();
      for (let sample = 0; sample < time.count; sample++) {
        if (hasFrame[time.sampleStacks[sample] ?? 0]) {
          columns.cover(values, time.startsMs[sample] ?? 0, time.endsMs[sample] ?? 0);
        }
      }
      const note =
        choice && (choice.frame.chunk ? choice.frame.functionName : shortName(choice.frame));
      const curves = [{ values, colour: "heat", isSolid: true }];
      return { atMs: columns.edges(), curves, max: maxOf(values), note };
    },
  };
}

/** A strip for each key of labels, and for each thread. */
export function labelTracks(trace: Trace): Track[] {
  const { data } = trace;
  const keys = new Set(data.labels.map((label) => label[0]));
  const ofKeys = [...keys]
    .filter((key) => key !== FRAME_LABEL && key !== THREAD_KEY)
    .slice(0, MAX_LABEL_TRACKS)
    .map((key) => labelTrack(trace, printable(key), labelsWithKey(data, key)));
  const ofThreads = [...(keys.has(THREAD_KEY) ? data.labels.entries() : [])]
    .filter(([, [key]]) => key === THREAD_KEY)
    .slice(0, MAX_LABEL_TRACKS)
    .map(([label, thread]) => {
      const labelsOfSets = data.labelSets.map((set) => (set.includes(label) ? label : undefined));
      return labelTrack(trace, labelName(thread), labelsOfSets);
    });
  return [...ofKeys, ...ofThreads];
}

type LabelSpan = Range & { readonly label: number };

function labelTrack(
  { time, data, rounds }: Trace,
  name: string,
  labelsOfSets: readonly (number | undefined)[],
): Track {
  const spans: { label: number; fromMs: number; toMs: number }[] = [];
  const colours = new Map<number, string>();
  for (let sample = 0; sample < time.count; sample++) {
    const label = labelsOfSets[time.labelSets[sample] ?? 0];
    const last = spans[spans.length - 1];
    const fromMs = time.startsMs[sample] ?? 0;
    const toMs = time.endsMs[sample] ?? 0;
    if (label !== undefined && last?.label === label && last.toMs === fromMs) {
      last.toMs = toMs;
    } else if (label !== undefined) {
      spans.push({ label, fromMs, toMs });
      colours.set(
        label,
        colours.get(label) ?? itemAt(LABEL_COLOURS, colours.size % LABEL_COLOURS.length),
      );
    }
  }

  let drawn: LabelSpan[] = [];
  const labelAt = (ms: number, near: Range): number | undefined =>
    (
      drawn.find((span) => overlaps(span, { fromMs: ms, toMs: ms })) ??
      drawn.find((span) => overlaps(span, near))
    )?.label;
  return {
    name,
    heightPixels: 16,
    inputsOf: ({ state }) => [state.selection.label],
    draw(range, count, { state }) {
      const selected = colours.has(state.selection.label ?? -1) ? state.selection.label : undefined;
      drawn = longestByColumn(spans, range, new Columns(range, count));
      const paint = (brush: Brush): void => {
        for (const span of drawn) {
          const isFaint = selected !== undefined && span.label !== selected;
          brush.box(span, 1, brush.height - 2, isFaint ? "idle" : (colours.get(span.label) ?? ""));
          brush.text(span, brush.height / 2, printable(itemAt(data.labels, span.label)[1]));
        }
      };
      return { paint };
    },
    describe({ ms, near }) {
      const label = labelAt(ms, near);
      return label === undefined ? undefined : [labelName(itemAt(data.labels, label))];
    },
    pick({ ms, near }, { selection }) {
      const label = labelAt(ms, near);
      if (label === undefined) {
        return undefined;
      }
      // A range that was dragged stays, but not if the click is outside it.
      const { range } = selection;
      const keepsRange = range && overlaps(range, near) && !rounds.selectedIn(selection);
      return { selection: { range: keepsRange ? range : undefined, label } };
    },
  };
}

/** Of the spans that begin in one column only the longest is kept, and neighbours are joined. */
function longestByColumn(spans: readonly LabelSpan[], range: Range, columns: Columns): LabelSpan[] {
  const longest = new Map<number, LabelSpan>();
  for (const span of spans) {
    const column = columns.at(span.fromMs);
    const rival = longest.get(column);
    if (overlaps(span, range) && (!rival || span.toMs - span.fromMs > rival.toMs - rival.fromMs)) {
      longest.set(column, span);
    }
  }
  const joined: LabelSpan[] = [];
  for (const span of longest.values()) {
    const last = joined.at(-1);
    if (last?.label === span.label && span.fromMs - last.toMs < 2 * columns.widthMs) {
      joined[joined.length - 1] = { ...last, toMs: span.toMs };
    } else {
      joined.push(span);
    }
  }
  return joined;
}
