// A round is one frame of a game, by its label. In a program without that label it is a burst of
// work between two waits. ("Frame" is taken: here it means a function on a stack.)

import { getOrInsert, groupBy } from "../../../../base/maps.js";
import { FRAME_LABEL } from "../../../../base/slow-frames.js";
import { printable } from "../../../../base/text.js";
import { type PageData, THREAD_KEY } from "../../page-data.js";
import type { Measure, Range } from "./measure.js";
import { occupantName } from "./names.js";
import type { Selection } from "./selection.js";
import { itemAt } from "./tree.js";

/** Fewer say nothing about what is usual. */
const FEWEST_BURSTS = 5;
/** A slow round takes this many times the median, and longer than sampling alone could make it. */
const SLOW_FACTOR = 2;
const SLOW_MARGIN_MS = 4;

export interface Round extends Range {
  readonly name: string;
  readonly ms: number;
  /** Its index in `PageData.labels`. A burst has none. */
  readonly label: number | undefined;
  readonly firstSample: number;
  readonly lastSample: number;
}

type OpenRound = { -readonly [Key in keyof Round]: Round[Key] };

export class Rounds {
  readonly noun: "Frame" | "Burst";
  /** In order. */
  readonly all: readonly Round[];
  /** Slowest first. */
  readonly slow: ReadonlySet<Round>;
  /** The one that the trace was taken for. */
  readonly captured: Round | undefined;
  readonly medianMs: number;
  readonly #time: Measure;
  #byLabel: Map<number | undefined, Round[]> | undefined;

  constructor(time: Measure, data: PageData) {
    const frames = labelledFrames(time, data);
    const hasThreads = data.labels.some((label) => label[0] === THREAD_KEY);
    const bursts = frames.length > 0 || hasThreads || !data.history ? [] : burstsOf(time);
    this.noun = frames.length > 0 ? "Frame" : "Burst";
    this.all = bursts.length >= FEWEST_BURSTS ? bursts : frames;
    this.#time = time;

    const sortedMs = new Float64Array(this.all.map(({ ms }) => ms)).sort();
    this.medianMs = sortedMs[Math.floor((sortedMs.length - 1) / 2)] ?? 0;
    const slowMs = Math.max(SLOW_FACTOR * this.medianMs, this.medianMs + SLOW_MARGIN_MS);
    const reported = frames.findLast(
      ({ label = 0 }) => itemAt(data.labels, label)[1] === data.history?.slowFrame,
    );
    // A recording that went on after a slow frame was not taken for it.
    this.captured = reported === frames.at(-1) ? reported : undefined;
    const slow = this.all.filter((round) => round.ms > slowMs || round === reported);
    this.slow = new Set(slow.sort((a, b) => b.ms - a.ms));
  }

  /** By its label if that is enough, since `--label` then reads the same part. */
  selectionOf(round: Round): Selection {
    const { label } = round;
    return label !== undefined && this.#withLabel(label).length === 1
      ? { label }
      : { label, range: round };
  }

  selectedIn({ range, label }: Selection): Round | undefined {
    if (label === undefined) {
      return this.noun === "Burst" ? this.all.find((round) => round === range) : undefined;
    }
    const namesakes = this.#withLabel(label);
    return namesakes.length === 1
      ? namesakes[0]
      : namesakes.find(({ fromMs, toMs }) => range && fromMs <= range.fromMs && range.toMs <= toMs);
  }

  #withLabel(label: number): readonly Round[] {
    this.#byLabel ??= groupBy(this.all, (round) => round.label);
    return this.#byLabel.get(label) ?? [];
  }

  /** What had the most self time in it. */
  leaderOf({ firstSample, lastSample, label }: Round, sets: PageData["labelSets"]): Leader {
    const time = this.#time;
    const leaders = new Map<string, Leader>();
    for (let sample = firstSample; sample <= lastSample; sample++) {
      if (label === undefined || itemAt(sets, itemAt(time.labelSets, sample)).includes(label)) {
        const place = time.leafOf(sample);
        const key = `${place.frame.index} ${place.owner?.index}`;
        const leader = getOrInsert(leaders, key, () => ({ name: occupantName(place), ms: 0 }));
        leader.ms += itemAt(time.amounts, sample);
      }
    }
    return [...leaders.values()].reduce((best, other) => (other.ms > best.ms ? other : best));
  }
}

interface Leader {
  readonly name: string;
  ms: number;
}

/** For each set of labels, the one that has `key`. */
export function labelsWithKey(
  { labels, labelSets }: PageData,
  key: string,
): (number | undefined)[] {
  const hasKey = (label: number): boolean => labels[label]?.[0] === key;
  return labelSets.map((set) => set.find(hasKey));
}

/** A value that comes again, after another or after a wait without any, is another frame. */
function labelledFrames(time: Measure, data: PageData): Round[] {
  const labelsOfSets = labelsWithKey(data, FRAME_LABEL);
  const frames: OpenRound[] = [];
  let frame: OpenRound | undefined;
  for (let sample = 0; sample < time.count; sample++) {
    const label = labelsOfSets[time.labelSets[sample] ?? 0];
    if (label !== undefined) {
      if (frame?.label !== label) {
        frame = openRound(`Frame ${printable(itemAt(data.labels, label)[1])}`, label, time, sample);
        frames.push(frame);
      }
      extend(frame, time, sample);
    } else if (time.isIdle(sample)) {
      frame = undefined;
    }
  }
  return frames;
}

function burstsOf(time: Measure): Round[] {
  const bursts: OpenRound[] = [];
  for (let sample = 0; sample < time.count; sample++) {
    if (!time.isIdle(sample)) {
      if (bursts.at(-1)?.toMs !== time.startsMs[sample]) {
        bursts.push(openRound(`Burst ${bursts.length + 1}`, undefined, time, sample));
      }
      extend(itemAt(bursts, bursts.length - 1), time, sample);
    }
  }
  return bursts;
}

function openRound(name: string, label: number | undefined, time: Measure, sample: number): Round {
  const fromMs = time.startsMs[sample] ?? 0;
  return { name, label, ms: 0, fromMs, toMs: fromMs, firstSample: sample, lastSample: sample };
}

function extend(round: OpenRound, time: Measure, sample: number): void {
  round.ms += time.amounts[sample] ?? 0;
  round.toMs = time.endsMs[sample] ?? 0;
  round.lastSample = sample;
}
